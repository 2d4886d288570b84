import type { TaskView } from "@/lib/contracts/views/cards";
import type { RunDetail } from "@/lib/contracts/views/runs";
import { HandoffDetail } from "../leases/handoff";
import { Markdown } from "../markdown/markdown";
import { EvidenceItem } from "../review/evidence-item";
import { ReviewList } from "../review/review-list";
import { Clauses } from "../review/clauses";
import { Report } from "../review/report";
import { Badge } from "../ui/badge";
import { Summary } from "../ui/disclosure";
import { Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { ENDING } from "../words/labels";
import { ModelCalls } from "./model-calls";

export function Runs({ task }: { task: TaskView }) {
  if (task.runs.length === 0) return null;
  return (
    <Section title="Runs">
      <Rows>
        {task.runs
          .map((run, index) => <Run key={run.id} task={task} run={run} number={index + 1} />)
          .reverse()}
      </Rows>
    </Section>
  );
}

function Run({ task, run, number }: { task: TaskView; run: RunDetail; number: number }) {
  const submission = task.submissions.find(({ claimId }) => claimId === run.id);
  const handoff = task.handoffs.find(({ claimId }) => claimId === run.id);
  const loose = submission ? [] : task.evidence.filter(({ claimId }) => claimId === run.id);
  return (
    <li>
      <details open={number === task.runs.length}>
        <Summary className="px-4 py-2.5">
          <span className="font-medium">
            Run {number}, by {run.holder.name}
          </span>
          <Badge of={run.ending ? ENDING[run.ending] : ["Running", "accent"]} />
          <span className="ms-auto text-xs text-muted">
            <Ago at={run.endedAt ?? run.leasedAt} />
          </span>
        </Summary>
        <div className="space-y-4 px-4 pb-4">
          {!run.plan && !handoff && !submission && loose.length === 0 && (
            <p className="text-muted">No plan or evidence yet.</p>
          )}
          {run.plan && (
            <div>
              <h3 className="text-muted">Plan</h3>
              <Markdown text={run.plan} />
            </div>
          )}
          <ModelCalls run={run} />
          {handoff && <HandoffDetail handoff={handoff} />}
          {loose.map((evidence) => (
            <EvidenceItem key={evidence.id} evidence={evidence} />
          ))}
          {submission && (
            <>
              <Report submission={submission} />
              <Clauses task={task} submission={submission} />
              <ReviewList task={task} submission={submission} />
            </>
          )}
        </div>
      </details>
    </li>
  );
}

import type { TaskView } from "@/lib/contracts/views/cards";
import type { EffectView } from "@/lib/contracts/views/effects";
import { CardLink } from "../card/card-link";
import { Markdown } from "../markdown/markdown";
import { PolicySummary } from "../policy/policy-summary";
import { RowList, PageSection } from "../ui/page";
import { EffectDecisionPanel, EffectRequestRow } from "./effects";
import { EvidenceItem } from "./evidence-item";

interface Props {
  task: TaskView;
  effect: EffectView;
  onDecided: (effectId: string) => void;
}

/**
 * The review pane for one effect request. The task's other requests are listed last, so that a new one does
 * not shift the page.
 */
export function EffectApprovalPane({ task, effect, onDecided }: Props) {
  const others = task.effects.filter(({ id }) => id !== effect.id);
  const run = task.runs.at(-1);
  return (
    <div className="mx-auto w-full max-w-5xl space-y-5 px-4 py-6 md:px-8">
      <header className="space-y-1">
        <p className="text-muted">{task.ref} asks for permission</p>
        <h2 className="text-xl font-semibold tracking-tight">
          <CardLink card={task} className="hover:underline" />
        </h2>
      </header>
      <PageSection title="Effects">
        <RowList>
          <EffectRequestRow effect={effect}>
            <EffectDecisionPanel task={task} effect={effect} onDecided={() => onDecided(effect.id)} />
          </EffectRequestRow>
        </RowList>
      </PageSection>
      {run?.plan && (
        <PageSection title={`${run.holder.name}’s plan`}>
          <Markdown text={run.plan} />
        </PageSection>
      )}
      {task.evidence.length > 0 && (
        <PageSection title="Evidence so far">
          {task.evidence.map((evidence) => (
            <EvidenceItem key={evidence.id} evidence={evidence} />
          ))}
        </PageSection>
      )}
      <PageSection title="Policy">
        <PolicySummary task={task} />
      </PageSection>
      {others.length > 0 && (
        <PageSection title="Its other requests">
          <RowList>
            {others.map((other) => (
              <EffectRequestRow key={other.id} effect={other} />
            ))}
          </RowList>
        </PageSection>
      )}
    </div>
  );
}

import type { TaskView } from "@/lib/contracts/views/cards";
import { CardLink } from "../card/card-link";
import { Markdown } from "../markdown/markdown";
import { PolicySummary } from "../policy/policy-summary";
import { Section } from "../ui/page";
import { Effects } from "./effects";
import { EvidenceItem } from "./evidence-item";

export function EffectPane({ task, onDecided }: { task: TaskView; onDecided: (effectId: string) => void }) {
  const run = task.runs.at(-1);
  return (
    <div className="mx-auto w-full max-w-5xl space-y-5 px-4 py-6 md:px-8">
      <header className="space-y-1">
        <p className="text-muted">{task.ref} asks for permission</p>
        <h2 className="text-xl font-semibold tracking-tight">
          <CardLink card={task} className="hover:underline" />
        </h2>
      </header>
      <Effects task={task} onDecided={onDecided} />
      {run?.plan && (
        <Section title={`${run.holder.name}’s plan`}>
          <Markdown text={run.plan} />
        </Section>
      )}
      {task.evidence.length > 0 && (
        <Section title="Evidence so far">
          {task.evidence.map((evidence) => (
            <EvidenceItem key={evidence.id} evidence={evidence} />
          ))}
        </Section>
      )}
      <Section title="Policy">
        <PolicySummary task={task} />
      </Section>
    </div>
  );
}

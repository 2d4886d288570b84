import type { NoteView } from "@/lib/contracts/views/vault";
import { textsOf } from "@/lib/domain/notes/properties";
import { Markdown } from "../markdown/markdown";
import { TagLink } from "../markdown/vault-link";
import { Badge } from "../ui/badge";
import { Fact, Facts } from "../ui/page";
import { OnDay } from "../ui/time";
import { inWords } from "../words/labels";

export function NoteProperties({ properties }: Pick<NoteView, "properties">) {
  const filled = Object.entries(properties).filter(([, value]) => inMarkdown(value));
  if (filled.length === 0) return null;
  return (
    <div role="group" aria-label="Properties" className="rounded-lg bg-well p-4">
      <Facts>
        {filled.map(([name, value]) => (
          <Fact key={name} name={name}>
            {name.toLowerCase() === "tags" ? <Tags value={value} /> : <Markdown text={inMarkdown(value)} />}
          </Fact>
        ))}
      </Facts>
    </div>
  );
}

function Tags({ value }: { value: unknown }) {
  const tags = new Set(textsOf(value).flatMap((text) => text.match(/[^\s,#]+/g) ?? []));
  return (
    <div className="flex flex-wrap gap-1.5">
      {[...tags].map((tag) => (
        <TagLink key={tag} tag={tag} />
      ))}
    </div>
  );
}

/** As Markdown, so that links in properties work. */
function inMarkdown(value: unknown): string {
  if (Array.isArray(value)) return value.map(inMarkdown).filter(Boolean).join(", ");
  if (typeof value === "object")
    return Object.entries(value ?? {})
      .map(([name, inner]) => (inner === null ? name : `${name}: ${inMarkdown(inner)}`))
      .join(", ");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return textsOf(value).join("");
}

export function TaskNoteLine({ task }: { task: NonNullable<NoteView["task"]> }) {
  const days = { Due: task.dueOn, Planned: task.plannedOn, Chase: task.chaseOn };
  return (
    <div
      role="group"
      aria-label="Task note"
      className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted"
    >
      <Badge of={[inWords(task.status), task.open ? "accent" : "plain"]} />
      {Object.entries(days).map(
        ([name, day]) =>
          day && (
            <span key={name}>
              {name} <OnDay day={day} />
            </span>
          ),
      )}
      {task.waitingOn && (
        <div className="flex items-baseline gap-1">
          Waiting on <Markdown text={task.waitingOn} />
        </div>
      )}
    </div>
  );
}

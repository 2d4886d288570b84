import type { NoteView } from "@/lib/contracts/views/vault";
import { propertyToStrings } from "@/lib/domain/notes/properties";
import { Markdown } from "../markdown/markdown";
import { TagLink } from "../markdown/vault-link";
import { Badge } from "../ui/badge";
import { DescriptionItem, DescriptionList } from "../ui/page";
import { RelativeDay } from "../ui/time";
import { humaniseName } from "../labels/labels";

export function NoteProperties({ properties }: Pick<NoteView, "properties">) {
  const filled = Object.entries(properties).filter(([, value]) => propertyToMarkdown(value));
  if (filled.length === 0) return null;
  return (
    <div role="group" aria-label="Properties" className="rounded-lg bg-well p-4">
      <DescriptionList>
        {filled.map(([name, value]) => (
          <DescriptionItem key={name} name={name}>
            {name.toLowerCase() === "tags" ? (
              <TagList value={value} />
            ) : (
              <Markdown text={propertyToMarkdown(value)} />
            )}
          </DescriptionItem>
        ))}
      </DescriptionList>
    </div>
  );
}

function TagList({ value }: { value: unknown }) {
  const tags = new Set(propertyToStrings(value).flatMap((text) => text.match(/[^\s,#]+/g) ?? []));
  return (
    <div className="flex flex-wrap gap-1.5">
      {[...tags].map((tag) => (
        <TagLink key={tag} tag={tag} />
      ))}
    </div>
  );
}

/** Converts a frontmatter value to Markdown text, so that links in a note's properties work. */
function propertyToMarkdown(value: unknown): string {
  if (Array.isArray(value)) return value.map(propertyToMarkdown).filter(Boolean).join(", ");
  if (typeof value === "object")
    return Object.entries(value ?? {})
      .map(([name, inner]) => (inner === null ? name : `${name}: ${propertyToMarkdown(inner)}`))
      .join(", ");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return propertyToStrings(value).join("");
}

export function TaskNoteSummary({ task }: { task: NonNullable<NoteView["task"]> }) {
  const days = { Due: task.dueOn, Planned: task.plannedOn, Chase: task.chaseOn };
  return (
    <div
      role="group"
      aria-label="Task note"
      className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted"
    >
      <Badge of={[humaniseName(task.status), task.open ? "accent" : "plain"]} />
      {Object.entries(days).map(
        ([name, day]) =>
          day && (
            <span key={name}>
              {name} <RelativeDay day={day} />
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

import type { EvidenceView } from "@/lib/contracts/views/review";
import { counts } from "@/lib/domain/review/evidence";
import { notePath, type NoteRef, splitNoteLocation } from "@/lib/domain/work/note-ref";
import { useDesk } from "../data/desk";
import { Badge } from "../ui/badge";
import { Checkbox } from "../ui/fields";
import { NoteChip } from "../vault/note-chip";
import { EVIDENCE } from "../words/labels";
import { EvidenceCheck } from "./evidence-check";
import { EvidencePreview } from "./evidence-preview";
import { ChangeBadge, ChangedLines } from "./since-last-time";

interface Props {
  evidence: EvidenceView;
  citing?: boolean | undefined;
  /** In a resubmission: what was at its location last time, or that nothing was. */
  earlier?: EvidenceView | "nothing" | undefined;
  unfolded?: boolean | undefined;
}

export function EvidenceItem({ evidence, citing, earlier, unfolded }: Props) {
  const { location, exitCode } = evidence;
  const note = useNoteOf(evidence);
  return (
    <div className="space-y-1.5 wrap-anywhere">
      <div className="flex items-start gap-3">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-1.5">
          <Location evidence={evidence} />
          {exitCode !== null && <Badge of={[`Exit code ${exitCode}`, exitCode === 0 ? "plain" : "warn"]} />}
          {earlier === "nothing" ? (
            <Badge of={["New", "accent"]} />
          ) : (
            earlier && <ChangeBadge evidence={evidence} earlier={earlier} />
          )}
        </div>
        {citing && counts(evidence) && (
          <div className="shrink-0 text-xs text-muted">
            <Checkbox name="evidenceIds" value={evidence.id} aria-label={`Cite ${location}`} defaultChecked>
              Cite
            </Checkbox>
          </div>
        )}
      </div>
      <div>
        <p dir="auto" className="whitespace-pre-wrap">
          {evidence.description}
        </p>
        <p className="text-xs whitespace-pre-wrap text-muted">
          How {evidence.createdBy.name} checked it: <bdi>{evidence.verificationMethod}</bdi>
        </p>
      </div>
      <EvidenceCheck evidence={evidence} />
      {typeof earlier === "object" && <ChangedLines evidence={evidence} earlier={earlier} />}
      {evidence.check === "passed" && (
        <EvidencePreview evidence={evidence} path={note?.path} unfolded={unfolded} />
      )}
    </div>
  );
}

/** Evidence that serves several clauses is shown whole only beside the first. */
export function EvidenceAgain({ evidence, clause }: { evidence: EvidenceView; clause: number }) {
  return (
    <div className="flex flex-wrap items-center gap-1.5 wrap-anywhere">
      <Location evidence={evidence} />
      <span className="text-xs text-muted">See clause {clause + 1}</span>
    </div>
  );
}

function Location({ evidence }: { evidence: EvidenceView }) {
  const { type, location } = evidence;
  const note = useNoteOf(evidence);
  if (note) return <NoteChip note={note} />;
  // The end of a path tells files apart. A command is shown whole, since any part of it may matter.
  const [, folders = "", rest = location] = (type !== "command" && /^(\/[^:]*\/)(.+)$/.exec(location)) || [];
  return (
    <span className="min-w-0 space-x-1.5 leading-6">
      <Badge of={[EVIDENCE[type], "plain"]} />
      {/^https?:\/\//i.test(location) ? (
        <a href={location} target="_blank" rel="noreferrer" className="text-accent underline">
          {location}
        </a>
      ) : (
        <code title={location} className="text-xs">
          {folders && evidence.check === "passed" ? `…/${rest}` : location}
        </code>
      )}
    </span>
  );
}

/** A worker may name a note as a wikilink or by its full path. Without `.md`, its page looks it up by name. */
function useNoteOf({ type, check, location }: EvidenceView): NoteRef | undefined {
  const { vaultPath } = useDesk().settings;
  if (type !== "note" || check !== "passed") return undefined;
  const note = splitNoteLocation(location.replace(/^\[\[(.*)\]\]$/, "$1"));
  const inside = vaultPath && note.path.startsWith(`${vaultPath}/`) ? vaultPath.length + 1 : 0;
  const path = notePath(note.path.slice(inside));
  return path.ok ? { ...note, path: path.value.replace(/\.md$/i, "") } : undefined;
}

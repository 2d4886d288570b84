import type { TaskView } from "@/lib/contracts/views/cards";
import { stripMarkdown } from "@/lib/domain/search/snippet";
import { useApiQuery } from "../data/queries";
import { Callout } from "../ui/badge";
import { TimeAgo } from "../ui/time";
import { NoteChip } from "../vault/note-chip";
import { TRACKED_LINE_STATUS_TEXT } from "../labels/vault";

/** Notices that a task may be out of step with the vault: its packet is stale, or it tracks a line in a note. */
export function TaskNotices({ task: { staleSince, trackedLine } }: { task: TaskView }) {
  return (
    <>
      {staleSince && (
        <Callout tone="warn">
          <p>
            <span className="font-medium">
              Stale since <TimeAgo at={staleSince} />.
            </span>{" "}
            The policy or a cited note changed after the worker read its packet.
          </p>
        </Callout>
      )}
      {trackedLine && <TrackedLineNotice line={trackedLine} />}
    </>
  );
}

function TrackedLineNotice({ line: { path, text, status } }: { line: NonNullable<TaskView["trackedLine"]> }) {
  const away = useApiQuery("getNotePresence", { path }).data?.state === "unavailable";
  const unseen = away ? "The vault is unavailable, so it cannot be looked at." : "It is no longer there.";
  return (
    <Callout>
      <p>
        <span className="me-1 font-medium">Tracks a line in</span> <NoteChip note={{ path }} />
      </p>
      <p dir="auto" className="border-s-2 border-edge ps-3">
        {stripMarkdown(text)}
      </p>
      <p className="text-muted">{status ? TRACKED_LINE_STATUS_TEXT[status] : unseen}</p>
    </Callout>
  );
}

import type { TaskView } from "@/lib/contracts/views/cards";
import { plain } from "@/lib/domain/search/snippet";
import { useRead } from "../data/queries";
import { Callout } from "../ui/badge";
import { Ago } from "../ui/time";
import { NoteChip } from "../vault/note-chip";
import { LINE_STATUS } from "../words/vault";

/** Where the task and the notes behind it may have drifted apart. */
export function TaskNotices({ task: { staleSince, trackedLine } }: { task: TaskView }) {
  return (
    <>
      {staleSince && (
        <Callout tone="warn">
          <p>
            <span className="font-medium">
              Stale since <Ago at={staleSince} />.
            </span>{" "}
            The policy or a cited note changed after the worker read its packet.
          </p>
        </Callout>
      )}
      {trackedLine && <TrackedLine line={trackedLine} />}
    </>
  );
}

function TrackedLine({ line: { path, text, status } }: { line: NonNullable<TaskView["trackedLine"]> }) {
  const away = useRead("getNotePresence", { path }).data?.state === "unavailable";
  const unseen = away ? "The vault is unavailable, so it cannot be looked at." : "It is no longer there.";
  return (
    <Callout>
      <p>
        <span className="me-1 font-medium">Tracks a line in</span> <NoteChip note={{ path }} />
      </p>
      <p dir="auto" className="border-s-2 border-edge ps-3">
        {plain(text)}
      </p>
      <p className="text-muted">{status ? LINE_STATUS[status] : unseen}</p>
    </Callout>
  );
}

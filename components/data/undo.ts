import { toast } from "sonner";
import type { NoteWriteView } from "@/lib/contracts/views/vault";
import { noteName } from "@/lib/domain/work/note-ref";
import { sayRefusal } from "../words/refusal";
import { type Call, NO_ANSWER } from "./send";
import type { Send } from "./use-send";

/** Sent to the window when settings have been put back, since their forms would go on showing what was typed. */
export const SETTINGS_UNDONE = "docket-settings-undone";

/** This tab's gestures, the latest last, each with the calls that take it back. */
const undoable = new Map<string, Call[]>();

/** Gives what a toast needs to offer the undo. */
export function offerUndo(send: Send, opposites: Call[]) {
  if (opposites.length === 0) return {};
  const id = crypto.randomUUID();
  undoable.set(id, opposites.toReversed());
  return { id, action: { label: "Undo", onClick: () => void undo(send, id) } };
}

export async function undo(send: Send, id = [...undoable.keys()].at(-1) ?? ""): Promise<void> {
  const calls = undoable.get(id);
  if (!calls) {
    toast("There is nothing to undo.");
    return;
  }
  undoable.delete(id);
  toast.dismiss(id);
  const results = await send({ calls });
  const unsent = calls.filter((_, at) => results[at] === NO_ANSWER);
  if (unsent.length > 0) undoable.set(id, unsent);
  if (calls.some(({ name }) => name === "updateSettings")) dispatchEvent(new Event(SETTINGS_UNDONE));

  const [refusal, ...more] = results.flatMap((result) => (result.ok ? [] : result.refusal));
  if (!refusal)
    announceUndo(
      results.flatMap(
        (result) => (result.ok && (result.value as { noteWrites?: NoteWriteView[] }).noteWrites) || [],
      ),
    );
  else if (calls.length === 1) toast.error(sayRefusal(refusal));
  else toast.error(`${more.length + 1} of ${calls.length} could not be undone. ${sayRefusal(refusal)}`);
}

/** An undo can succeed and still leave a note as it is. */
export function announceUndo(writes: NoteWriteView[]): void {
  const kept = writes.filter(({ state }) => state === "kept");
  for (const { path } of kept)
    toast.warning(`“${noteName(path)}” has been changed since, so Docket left it alone.`);
  if (writes.some(({ state }) => state === "undoing"))
    toast("The note will be put back once the vault can be reached.");
  else if (kept.length === 0) toast("Undone");
}

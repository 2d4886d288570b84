import { toast } from "sonner";
import type { OperationOutput } from "@/lib/contracts/operations";
import type { NoteWriteView } from "@/lib/contracts/views/vault";
import { keysOf, pick, isDeepEqual } from "@/lib/domain/values";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { formatRefusalMessage } from "../labels/refusal";
import { tryApi } from "./queries";
import { type OperationCall, NO_RESPONSE_REFUSAL } from "./send";
import { hasPendingMutation, type SendCallsFunction } from "./use-send-calls";

/**
 * The window event that is dispatched after a settings change is undone, so that the settings forms can reset
 * their inputs.
 */
export const SETTINGS_UNDONE_EVENT = "docket-settings-undone";

interface UndoEntry {
  /**
   * The calls that undo the change, in the same order as the original calls. Empty if the change cannot be
   * undone.
   */
  undoCalls: OperationCall[];
  /** The success message that was shown for the change. */
  words?: string;
  /** What to say after the undo, in place of those words. */
  undone?: string;
  /** For a settings change, the new values of the changed settings. Undo is refused if they have changed again. */
  left?: Partial<OperationOutput<"getSettings">>;
}

/**
 * The changes made in this tab, oldest first. Changes that cannot be undone are included, so that the undo
 * shortcut does not silently undo an earlier change instead.
 */
const undoStack = new Map<string, UndoEntry>();

/** Adds a change to the undo stack, and returns the toast options for its Undo button. */
export function pushUndoEntry(send: SendCallsFunction, entry: UndoEntry) {
  const id = crypto.randomUUID();
  undoStack.set(id, entry);
  return entry.undoCalls.length > 0
    ? { id, action: { label: "Undo", onClick: () => void undo(send, id) } }
    : {};
}

export async function undoLastChange(send: SendCallsFunction): Promise<void> {
  // Wait for pending changes, because the latest one may be shown optimistically before it is on the undo
  // stack.
  while (hasPendingMutation()) await new Promise((resolve) => setTimeout(resolve, 20));
  const id = [...undoStack.keys()].at(-1);
  if (id) await undo(send, id);
  else toast("There is nothing to undo.");
}

async function undo(send: SendCallsFunction, id: string): Promise<void> {
  const entry = undoStack.get(id);
  if (!entry) return;
  undoStack.delete(id);
  toast.dismiss(id);
  const calls = entry.undoCalls.toReversed();
  const blocker = await getUndoBlocker(entry);
  if (blocker) return void toast.error(blocker);

  const results = await send({ calls });
  const unsent = calls.filter((_, at) => results[at] === NO_RESPONSE_REFUSAL);
  if (unsent.length > 0) undoStack.set(id, { ...entry, undoCalls: unsent.toReversed() });
  if (entry.left && results.every(({ ok }) => ok)) dispatchEvent(new Event(SETTINGS_UNDONE_EVENT));

  const [refusal, ...more] = results.flatMap((result) => (result.ok ? [] : result.refusal));
  if (!refusal && entry.undone) toast(entry.undone);
  else if (!refusal)
    showUndoResultToast(
      results.flatMap(
        (result) => (result.ok && (result.value as { noteWrites?: NoteWriteView[] }).noteWrites) || [],
      ),
      entry.words,
    );
  else if (calls.length === 1) toast.error(formatRefusalMessage(refusal));
  else
    toast.error(
      `${more.length + 1} of ${calls.length} could not be undone. ${formatRefusalMessage(refusal)}`,
    );
}

async function getUndoBlocker({ undoCalls, left }: UndoEntry): Promise<string | undefined> {
  if (undoCalls.length === 0) return "Your last change cannot be undone.";
  const present = left && (await tryApi("getSettings", {}));
  return present && !isDeepEqual(pick(present, keysOf(left)), left)
    ? "That cannot be undone: the setting has changed since."
    : undefined;
}

/**
 * Shows toasts for a successful undo, with a warning for each note that was not restored because it has been
 * edited since.
 */
export function showUndoResultToast(writes: NoteWriteView[], what?: string): void {
  const kept = writes.filter(({ state }) => state === "kept");
  for (const { path } of kept)
    toast.warning(`“${noteNameFromPath(path)}” has been changed since, so Docket left it alone.`);
  if (writes.some(({ state }) => state === "undoing"))
    toast("The note will be put back once the vault can be reached.");
  else if (kept.length === 0) toast(what ? `Undone: ${what}` : "Undone");
}

import { toast } from "sonner";
import type { Output } from "@/lib/contracts/operations";
import type { NoteWriteView } from "@/lib/contracts/views/vault";
import { keysOf, pick, same } from "@/lib/domain/values";
import { noteName } from "@/lib/domain/work/note-ref";
import { sayRefusal } from "../words/refusal";
import { api } from "./queries";
import { type Call, NO_ANSWER } from "./send";
import { isSending, type Send } from "./use-send";

/** Sent to the window when settings have been put back, since their forms would go on showing what was typed. */
export const SETTINGS_UNDONE = "docket-settings-undone";

export interface Undoable {
  /** The calls that take it back, in the order of those that made it. None, if nothing can. */
  opposites: Call[];
  /** What its toast said. */
  words?: string | undefined;
  /** The settings that it changed, as it left them. */
  left?: Partial<Output<"getSettings">> | undefined;
}

/** This tab's gestures, the latest last. One with no undo is kept too, or the key would reach past it unnoticed. */
const gestures = new Map<string, Undoable>();

/** Gives what a toast needs to offer the undo. */
export function offerUndo(send: Send, gesture: Undoable) {
  const id = crypto.randomUUID();
  gestures.set(id, gesture);
  return gesture.opposites.length > 0
    ? { id, action: { label: "Undo", onClick: () => void undo(send, id) } }
    : {};
}

export async function undoLatest(send: Send): Promise<void> {
  // The latest may be on the screen already, and not yet on this list.
  while (isSending()) await new Promise((resolve) => setTimeout(resolve, 20));
  const id = [...gestures.keys()].at(-1);
  if (id) await undo(send, id);
  else toast("There is nothing to undo.");
}

async function undo(send: Send, id: string): Promise<void> {
  const gesture = gestures.get(id);
  if (!gesture) return;
  gestures.delete(id);
  toast.dismiss(id);
  const calls = gesture.opposites.toReversed();
  const hindrance = await hindranceTo(gesture);
  if (hindrance) return void toast.error(hindrance);

  const results = await send({ calls });
  const unsent = calls.filter((_, at) => results[at] === NO_ANSWER);
  if (unsent.length > 0) gestures.set(id, { ...gesture, opposites: unsent.toReversed() });
  if (gesture.left && results.every(({ ok }) => ok)) dispatchEvent(new Event(SETTINGS_UNDONE));

  const [refusal, ...more] = results.flatMap((result) => (result.ok ? [] : result.refusal));
  if (!refusal)
    announceUndo(
      results.flatMap(
        (result) => (result.ok && (result.value as { noteWrites?: NoteWriteView[] }).noteWrites) || [],
      ),
      gesture.words,
    );
  else if (calls.length === 1) toast.error(sayRefusal(refusal));
  else toast.error(`${more.length + 1} of ${calls.length} could not be undone. ${sayRefusal(refusal)}`);
}

async function hindranceTo({ opposites, left }: Undoable): Promise<string | undefined> {
  if (opposites.length === 0) return "Your last change cannot be undone.";
  const present = left && (await api("getSettings", {}).catch(() => undefined));
  return present && !same(pick(present, keysOf(left)), left)
    ? "That cannot be undone: the setting has changed since."
    : undefined;
}

/** An undo can succeed and still leave a note as it is. */
export function announceUndo(writes: NoteWriteView[], what?: string): void {
  const kept = writes.filter(({ state }) => state === "kept");
  for (const { path } of kept)
    toast.warning(`“${noteName(path)}” has been changed since, so Docket left it alone.`);
  if (writes.some(({ state }) => state === "undoing"))
    toast("The note will be put back once the vault can be reached.");
  else if (kept.length === 0) toast(what ? `Undone: ${what}` : "Undone");
}

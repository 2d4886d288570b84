import { type QueryClient, useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import type { Input, OperationName, Result } from "@/lib/contracts/operations";
import type { NoteWriteView } from "@/lib/contracts/views/vault";
import { type Refusal, refuse } from "@/lib/domain/decision";
import { noteName } from "@/lib/domain/work/note-ref";
import { sayRefusal } from "../words/refusal";
import { type Desk, useDesk } from "./desk";
import { assertPasskey } from "./passkey";
import { readProof } from "./proof";

export interface Gesture {
  /** Shows the outcome before the server has answered. */
  optimistic?: (client: QueryClient) => void;
  /** Announces success, with Undo if the change allows. */
  done?: string;
  /** The caller shows a refusal itself. */
  quiet?: boolean;
}

export type Act = <N extends OperationName>(
  name: N,
  input: Input<N>,
  gesture?: Gesture,
) => Promise<Result<N>>;

export const NO_ANSWER = refuse(
  "ledger_unavailable",
  "Docket did not answer, so this may not have been saved.",
  "Check that it is running, then try again.",
);

/** This tab's changes that can be undone, the latest last. */
const undoable = new Map<string, "undoChange" | "undoBatch">();

/** Makes a change through the server action. It answers with a refusal rather than throwing. */
export function useAct(): Act {
  const { perform } = useDesk();
  const client = useQueryClient();
  const { mutateAsync } = useMutation({
    async mutationFn({ name, input, optimistic }: { name: OperationName; input: unknown } & Gesture) {
      const rollBack = optimistic && (await showEarly(client, optimistic));
      const result = await send(perform, name, input).catch(() => NO_ANSWER);
      if (!result.ok) rollBack?.();
      return result;
    },
    onSettled() {
      // Reading again while another gesture is under way would put its card back for a moment.
      if (client.isMutating() === 1) void client.invalidateQueries();
    },
  });

  const act: Act = async <N extends OperationName>(
    name: N,
    input: Input<N>,
    { optimistic, done, quiet }: Gesture = {},
  ) => {
    const result = (await mutateAsync({ name, input, optimistic })) as Result<N>;
    const batch = result.ok ? (result.value as { batchId?: string | null } | null)?.batchId : undefined;
    const change = result.change ?? batch;
    if (change) undoable.set(change, result.change ? "undoChange" : "undoBatch");
    if (result.ok && done)
      toast(
        done,
        change ? { id: change, action: { label: "Undo", onClick: () => void undo(act, change) } } : {},
      );
    if (!result.ok && !quiet) showRefusal(result.refusal);
    return result;
  };
  return act;
}

/** The server's challenge is bound to the call, so the very same call is repeated with the answer, once. */
async function send(
  perform: Desk["perform"],
  name: OperationName,
  input: unknown,
): Promise<Result<OperationName>> {
  const result = await perform(name, input, readProof());
  const challenge = !result.ok && result.refusal.code === "human_required" && result.refusal.facts?.passkey;
  if (!challenge) return result;
  const assertion = await assertPasskey(challenge);
  return assertion.ok ? perform(name, input, readProof(), assertion.value) : assertion;
}

export function showRefusal(refusal: Refusal): void {
  toast.error(sayRefusal(refusal));
}

export async function undo(act: Act, change = [...undoable.keys()].at(-1) ?? ""): Promise<void> {
  const name = undoable.get(change);
  if (!name) {
    toast("There is nothing to undo.");
    return;
  }
  undoable.delete(change);
  toast.dismiss(change);
  const result = await act(name, { id: change });
  if (result.ok) announceUndo(result.value.noteWrites);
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

async function showEarly(
  client: QueryClient,
  optimistic: (client: QueryClient) => void,
): Promise<() => void> {
  await client.cancelQueries({ predicate: (query) => query.state.data !== undefined });
  const before = client.getQueriesData({});
  optimistic(client);
  const touched = before.filter(([key, data]) => client.getQueryData(key) !== data);
  return () => {
    for (const [key, data] of touched) client.setQueryData(key, data);
  };
}

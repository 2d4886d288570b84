import { toast } from "sonner";
import type { OperationInput } from "@/lib/contracts/operations";
import type { CardName } from "@/lib/contracts/views/cards";
import { addDays } from "@/lib/domain/agenda/time";
import { accept, type Decision } from "@/lib/domain/decision";
import { formatCount } from "@/lib/domain/text";
import { keysOf } from "@/lib/domain/values";
import type { OperationCall } from "../data/send";
import { useToday, useSettings } from "../data/session";
import { pushUndoEntry } from "../data/undo";
import { getUndoCall } from "../data/undo-call";
import { type SendCallsOptions, useSendCalls } from "../data/use-send-calls";
import { nameOptions, PRIORITY_LABELS, joinWords } from "../labels/labels";
import { formatRefusalMessage } from "../labels/refusal";
import type { BulkEditField } from "./selection-bar";

interface BulkEditOptions<C> extends Pick<SendCallsOptions, "optimistic"> {
  noun: string;
  /** The end of the success message, after the count: for example "moved to Done" in "3 tasks moved to Done". */
  did: string;
  callFor: (card: C) => OperationCall;
  /** If every change is refused, return the refusal for the caller to display instead of showing a toast. */
  quiet?: boolean;
}

/** A bulk edit of more cards than this is slow enough to need a progress toast. */
const PROGRESS_TOAST_THRESHOLD = 15;
const MAX_LISTED_REFS = 3;

/**
 * Returns a function that applies one change to several cards, with a single undo for all of them. A refusal
 * for one card does not stop the others.
 */
export function useBulkEdit() {
  const send = useSendCalls();
  const settings = useSettings();
  return async <C extends CardName>(
    cards: C[],
    { noun, did, callFor, optimistic, quiet }: BulkEditOptions<C>,
  ): Promise<Decision<unknown>> => {
    const calls = cards.map(callFor);
    const progress = crypto.randomUUID();
    const onProgress = (done: number) => {
      if (calls.length > PROGRESS_TOAST_THRESHOLD)
        toast(`${done} of ${calls.length}…`, { id: progress, duration: Infinity });
    };
    const results = await send({ calls, optimistic, onProgress });
    toast.dismiss(progress);

    const refused = cards.filter((_, at) => !results[at]?.ok);
    const first = results.find((result) => !result.ok);
    if (first && quiet && refused.length === cards.length) return first;
    if (first)
      toast.error(`${formatCardRefs(refused)} did not change. ${formatRefusalMessage(first.refusal)}`);
    const undoCalls = results.flatMap(
      (result, at) => getUndoCall(calls[at] as OperationCall, result, settings) ?? [],
    );
    const words = `${formatCount(cards.length - refused.length, noun)} ${did}`;
    if (refused.length < cards.length) toast(words, pushUndoEntry(send, { undoCalls, words }));
    return accept();
  };
}

export function formatCardRefs(cards: CardName[]): string {
  const refs = cards.map(({ ref }) => ref);
  return joinWords(
    refs.length > MAX_LISTED_REFS + 1
      ? [...refs.slice(0, MAX_LISTED_REFS), `${refs.length - MAX_LISTED_REFS} more`]
      : refs,
  );
}

export type SharedCardPatch = Pick<OperationInput<"updateCase">, "priority" | "domain" | "dueOn">;

/** Returns the bulk-edit fields that cases and tasks share: priority, due date and domain. */
export function useSharedBulkEditFields(
  edit: (patch: SharedCardPatch, did: string) => unknown,
): BulkEditField[] {
  const { domains } = useSettings();
  const today = useToday();
  const days = { Today: today, Tomorrow: addDays(today, 1), "In a week": addDays(today, 7), "No date": null };
  return [
    {
      label: "Priority",
      shortcut: "p",
      choices: keysOf(PRIORITY_LABELS).map((priority) => [
        PRIORITY_LABELS[priority],
        () => edit({ priority }, `set to ${PRIORITY_LABELS[priority].toLowerCase()} priority`),
      ]),
    },
    {
      label: "Due",
      choices: keysOf(days).map((when) => [
        when,
        () => edit({ dueOn: days[when] }, days[when] ? `due ${when.toLowerCase()}` : "left without a date"),
      ]),
    },
    {
      label: "Domain",
      choices: nameOptions(domains).map(([domain, words]) => [
        words,
        () => edit({ domain }, `put under ${words}`),
      ]),
    },
  ];
}

import { toast } from "sonner";
import type { Input } from "@/lib/contracts/operations";
import type { CardName } from "@/lib/contracts/views/cards";
import { addDays } from "@/lib/domain/agenda/time";
import { accept, type Decision } from "@/lib/domain/decision";
import { counted } from "@/lib/domain/text";
import { keysOf } from "@/lib/domain/values";
import { useDesk, useToday } from "../data/desk";
import { oppositeOf } from "../data/opposite";
import type { Call } from "../data/send";
import { offerUndo } from "../data/undo";
import { type Sending, useSend } from "../data/use-send";
import { domainChoices } from "../words/intake";
import { PRIORITY } from "../words/labels";
import { sayList } from "../words/list";
import { sayRefusal } from "../words/refusal";
import type { Setter } from "./selection-bar";

interface Bulk<C> extends Pick<Sending, "optimistic"> {
  noun: string;
  /** It follows "3 tasks". */
  did: string;
  callFor: (card: C) => Call;
  /** If all are refused, the caller shows why. */
  quiet?: boolean;
}

/** With more than this, the wait is long enough to show. */
const MANY = 15;
const NAMED = 3;

/** Makes one change to each of several cards, with one undo for all. Those that are refused hold up no other. */
export function useBulk() {
  const send = useSend();
  const { settings } = useDesk();
  return async <C extends CardName>(
    cards: C[],
    { noun, did, callFor, optimistic, quiet }: Bulk<C>,
  ): Promise<Decision<unknown>> => {
    const calls = cards.map(callFor);
    const progress = crypto.randomUUID();
    const onProgress = (done: number) => {
      if (calls.length > MANY) toast(`${done} of ${calls.length}…`, { id: progress, duration: Infinity });
    };
    const results = await send({ calls, optimistic, onProgress });
    toast.dismiss(progress);

    const refused = cards.filter((_, at) => !results[at]?.ok);
    const first = results.find((result) => !result.ok);
    if (first && quiet && refused.length === cards.length) return first;
    if (first) toast.error(`${sayRefs(refused)} did not change. ${sayRefusal(first.refusal)}`);
    const opposites = results.flatMap((result, at) => oppositeOf(calls[at] as Call, result, settings) ?? []);
    const words = `${counted(cards.length - refused.length, noun)} ${did}`;
    if (refused.length < cards.length) toast(words, offerUndo(send, { opposites, words }));
    return accept();
  };
}

export function sayRefs(cards: CardName[]): string {
  const refs = cards.map(({ ref }) => ref);
  return sayList(refs.length > NAMED + 1 ? [...refs.slice(0, NAMED), `${refs.length - NAMED} more`] : refs);
}

type Patch = Pick<Input<"updateCase">, "priority" | "domain" | "dueOn">;

/** What cases and tasks both have. */
export function useCardSetters(edit: (patch: Patch, did: string) => unknown): Setter[] {
  const { domains } = useDesk().settings;
  const today = useToday();
  const days = { Today: today, Tomorrow: addDays(today, 1), "In a week": addDays(today, 7), "No date": null };
  return [
    {
      label: "Priority",
      shortcut: "p",
      choices: keysOf(PRIORITY).map((priority) => [
        PRIORITY[priority],
        () => edit({ priority }, `set to ${PRIORITY[priority].toLowerCase()} priority`),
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
      choices: domainChoices(domains).map(([domain, words]) => [
        words,
        () => edit({ domain }, `put under ${words}`),
      ]),
    },
  ];
}

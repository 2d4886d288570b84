import type { Day } from "@/lib/domain/agenda/time";
import { findDeadlineInText } from "@/lib/domain/dates/deadline";
import { getItemTitleAndBody } from "@/lib/domain/intake/planner/item-text";
import type { ReadContext } from "../context";
import { type Message, messageToIntakeItem } from "../intake/messages";

const MAX_READ_CHARS = 5000;

/** Finds the day that a message names, or that the quoted part of it does, counted from when it was said. */
export function findMessageDeadline(ctx: ReadContext, message: Message, quote?: string): Day | null {
  const text = quote ?? getItemTitleAndBody(messageToIntakeItem(ctx, message)).slice(0, MAX_READ_CHARS);
  return findDeadlineInText(text, message.occurredAt, ctx.settings.timeZone)?.on ?? null;
}

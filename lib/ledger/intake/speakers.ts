import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import type { IntakeItem } from "@/lib/domain/intake/item";
import {
  findSpeaker,
  isOwner,
  type Passage,
  type Speaker,
  splitIntoPassages,
} from "@/lib/domain/intake/trust/speaker";
import { findOwner } from "../auth/find-participant";
import type { ReadContext } from "../context";
import type { Message } from "./messages";

/** Divides an item among its speakers. Who handed it in comes from the ledger, and never from the item. */
export function listPassages(ctx: ReadContext, { createdBy }: Message, item: IntakeItem): Passage[] {
  const { id, name } = findOwner(ctx);
  return splitIntoPassages(item, {
    handedInBy: createdBy === id ? "owner" : createdBy === SYSTEM_ACTOR.id ? "docket" : "other",
    owner: { name, addresses: ctx.settings.ownAddresses },
  });
}

export function findSpeakerOfQuote(
  ctx: ReadContext,
  message: Message,
  item: IntakeItem,
  quote: string,
): Speaker & { isOwner: boolean } {
  const speaker = findSpeaker(listPassages(ctx, message, item), quote);
  return { ...speaker, isOwner: isOwner(speaker) };
}

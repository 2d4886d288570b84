import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { CHANNEL_TRAITS } from "@/lib/domain/intake/channels";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { findUniqueEntity, getEntityIndex } from "@/lib/domain/intake/planner/entity-index";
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
export function listPassages(
  ctx: ReadContext,
  { createdBy }: Pick<Message, "createdBy">,
  item: IntakeItem,
): Passage[] {
  const { id, name } = findOwner(ctx);
  return splitIntoPassages(item, {
    handedInBy: createdBy === id ? "owner" : createdBy === SYSTEM_ACTOR.id ? "docket" : "other",
    owner: { name, addresses: ctx.settings.ownAddresses },
  });
}

/** Returns what to call whoever said a quote, or undefined if it was the owner. */
export function nameOtherSpeaker(
  ctx: ReadContext,
  message: Message,
  item: IntakeItem,
  quote: string,
  entities: Entity[],
): string | undefined {
  const speaker = findSpeaker(listPassages(ctx, message, item), quote);
  return isOwner(speaker) ? undefined : identifySender(speaker, item, entities).label;
}

/** A speaker as Docket knows them. */
export interface Sender {
  /** The name that they go by in the item. */
  name: string;
  /** What the owner is told: their note's name, or else their address too, since anybody can claim any name. */
  label: string;
  notes: Entity[];
  emails: string[];
}

/** A mail's sender is known by their address alone, and a speaker in a conversation by their name. */
export function identifySender({ role, name, email }: Speaker, item: IntakeItem, entities: Entity[]): Sender {
  if (role !== "sender") return { name, label: name, notes: [], emails: [] };
  const notes = CHANNEL_TRAITS[item.channel].isConversation
    ? [findUniqueEntity(entities, { name }) ?? []].flat()
    : (getEntityIndex(entities).byEmail.get(email ?? "") ?? []);
  const known = notes.find((note) => note.name === name) ?? notes[0];
  return {
    name,
    label: known?.name ?? (email && email !== name ? `${name}, ${email}` : name),
    notes,
    emails: [...(email ? [email] : []), ...notes.flatMap(({ emails }) => emails)],
  };
}

import type { participants } from "@/db/schema";
import { type ParticipantView, participantView } from "@/lib/contracts/views/people";
import { fail, refuse, refuseField } from "@/lib/domain/decision";
import type { Reading } from "../context";
import { grantRows, participantRows } from "../tables";
import { project, who } from "../views";

export type Participant = typeof participants.$inferSelect;

export function keyOfParticipant(name: string): string {
  return name.normalize("NFKC").toLowerCase();
}

export function findParticipant(ctx: Reading, idOrName: string, { retired = false } = {}): Participant {
  const found = participantRows.findBy(ctx.db, "id", idOrName) ?? named(ctx, idOrName);
  if (found && found.kind !== "system" && (retired || found.retiredAt === null)) return found;
  return fail(
    refuse(
      "not_found",
      `There is no person or agent "${idOrName}".`,
      "Settings and GET /participants list them.",
    ),
  );
}

/** Until the owner gives their own. */
export const OWNER_NAME = "Owner";

export function findOwner({ db }: Pick<Reading, "db">): Participant {
  return participantRows.get(db, grantRows.getBy(db, "role", "owner").holderId);
}

export function checkNameIsFree(ctx: Reading, name: string, exceptId?: string): void {
  const other = named(ctx, name);
  if (other && other.id !== exceptId)
    fail(refuseField("name", `The name "${other.name}" is taken.`, "Choose another name."));
}

export function viewParticipant(ctx: Reading, participant: Participant): ParticipantView {
  const { id, successorId } = participant;
  return project(participantView, {
    ...participant,
    successor: successorId === null ? null : who(ctx, successorId),
    predecessors: participantRows.allBy(ctx.db, "successorId", id).map((earlier) => who(ctx, earlier.id)),
  });
}

function named({ db }: Reading, name: string): Participant | undefined {
  return participantRows
    .allBy(db, "nameKey", keyOfParticipant(name))
    .find((participant) => participant.retiredAt === null);
}

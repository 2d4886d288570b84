import { and, asc, eq, inArray, ne } from "drizzle-orm";
import { ROWID } from "@/db/queries";
import { participants, tasks } from "@/db/schema";
import type { OperationOutput } from "@/lib/contracts/operations";
import type { Role } from "@/lib/domain/auth/actor";
import { throwRefusal, refuse, refuseField } from "@/lib/domain/decision";
import { pickChangedFields, keysOf, pick } from "@/lib/domain/values";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { CommandHandler, QueryHandler, WriteContext } from "../context";
import { listLiveGrantChains, findRoleGrant } from "../grants/chains";
import { issueRoleGrant } from "../grants/issue";
import { revokeGrantAndClaims } from "../grants/revoke";
import { setSeesPrivate } from "../grants/role";
import { raiseSecurityAlert } from "../guardrails/findings";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { revokeMatchingClaims } from "../leases/release";
import { paginateArray } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { participantRows } from "../tables";
import { deleteParticipantCredentials, issueCredential } from "./credentials";
import {
  checkParticipantNameFree,
  findParticipant,
  normaliseParticipantName,
  type Participant,
  viewParticipant,
} from "./find-participant";

export const listParticipants: QueryHandler<"listParticipants"> = (ctx, paging) => {
  const page = paginateArray(
    ctx.db.select().from(participants).where(ne(participants.kind, "system")).orderBy(asc(ROWID)).all(),
    paging,
  );
  return { ...page, items: page.items.map((participant) => viewParticipant(ctx, participant)) };
};

export function createParticipant(
  tx: WriteContext,
  kind: "person" | "agent",
  name: string,
  role: Role,
): Participant {
  checkParticipantNameFree(tx, name);
  requirePasskey(tx);
  const participant = {
    id: newId(kind, tx.now),
    name,
    nameKey: normaliseParticipantName(name),
    kind,
    role,
    successorId: null,
    paused: false,
    createdAt: tx.now,
    retiredAt: null,
    lastSeenAt: null,
    contract: null,
  };
  participantRows.insert(tx.db, participant);
  recordEvent(tx, participant.id, "participant.added", { after: { name, kind } });

  issueRoleGrant(tx, participant.id, role);
  return participant;
}

export const addAgent: CommandHandler<"addAgent"> = {
  run(tx, { name, role }) {
    const agent = createParticipant(tx, "agent", name, role);
    raiseSecurityAlert(tx, "new_participant", agent.id);
    return viewAgentWithNewToken(tx, agent);
  },
};

function viewAgentWithNewToken(tx: WriteContext, agent: Participant): OperationOutput<"addAgent"> {
  const token = issueCredential(tx, agent.id, "token").secret;
  const [command, script] = tx.host.command;
  const mcp = { command, args: [script, "mcp"], env: { DOCKET_URL: tx.host.origin(), DOCKET_TOKEN: token } };
  return { ...viewParticipant(tx, agent), token, mcp };
}

export const addPerson: CommandHandler<"addPerson"> = {
  run(tx, { name, role }) {
    const person = createParticipant(tx, "person", name, role);
    raiseSecurityAlert(tx, "new_participant", person.id);
    return viewParticipant(tx, person);
  },
};

export const updateParticipant: CommandHandler<"updateParticipant"> = {
  run(tx, { id, seesPrivate, ...asked }) {
    const participant = findParticipant(tx, id);
    const after = pickChangedFields(participant, asked);
    if (after.name !== undefined) checkParticipantNameFree(tx, after.name, participant.id);
    if (asked.role) replaceRole(tx, participant, asked.role);
    if (seesPrivate !== undefined) setSeesPrivate(tx, participant, seesPrivate);
    if (keysOf(after).length > 0) {
      participantRows.update(tx.db, participant.id, {
        ...after,
        nameKey: normaliseParticipantName(after.name ?? participant.name),
      });
      recordEvent(tx, participant.id, "participant.edited", {
        before: pick(participant, keysOf(after)),
        after,
      });
    }
    if (after.paused)
      revokeMatchingClaims(
        tx,
        ({ holderId }) => holderId === participant.id,
        `${participant.name} was paused`,
      );
    return viewParticipant(tx, { ...participant, ...after });
  },
};

function replaceRole(tx: WriteContext, participant: Participant, role: Role): void {
  if (participant.role === "owner")
    throwRefusal(refuse("forbidden", "The owner's role cannot be changed.", "There is always one owner."));
  const present = findRoleGrant(tx, participant.id);
  if (present?.role === role) return;
  requirePasskey(tx);
  if (present) revokeGrantAndClaims(tx, present, `The role became ${role}`);
  issueRoleGrant(tx, participant.id, role);
}

export const replaceToken: CommandHandler<"replaceToken"> = {
  run(tx, { id }) {
    const agent = findParticipant(tx, id);
    if (agent.kind !== "agent")
      throwRefusal(
        refuseField(
          "id",
          `${agent.name} is a person, and people have no tokens.`,
          "Make a sign-in link instead.",
        ),
      );
    requirePasskey(tx);
    deleteParticipantCredentials(tx, agent.id);
    recordEvent(tx, agent.id, "token.replaced");
    return viewAgentWithNewToken(tx, agent);
  },
};

export const retireParticipant: CommandHandler<"retireParticipant"> = {
  run(tx, { id, reason = "Retired" }) {
    const participant = findParticipant(tx, id);
    if (participant.role === "owner")
      throwRefusal(refuse("forbidden", "The owner cannot be retired.", "You can rename the owner instead."));

    revokeMatchingClaims(
      tx,
      ({ holderId }) => holderId === participant.id,
      `${participant.name} was retired`,
    );
    deleteParticipantCredentials(tx, participant.id);
    for (const [grant] of listLiveGrantChains(tx, participant.id)) revokeGrantAndClaims(tx, grant, reason);
    participantRows.update(tx.db, participant.id, { retiredAt: tx.now });
    recordEvent(tx, participant.id, "participant.retired", { reason });
    return viewParticipant(tx, { ...participant, retiredAt: tx.now });
  },
};

export const nameSuccessor: CommandHandler<"nameSuccessor"> = {
  run(tx, { id, successorId }) {
    const retired = findParticipant(tx, id, { retired: true });
    const successor = findParticipant(tx, successorId);
    if (retired.retiredAt === null)
      throwRefusal(
        refuse("illegal_transition", `${retired.name} has not been retired.`, "Retire them first."),
      );
    if (retired.successorId !== null)
      throwRefusal(
        refuse("illegal_transition", `${retired.name} has a successor already.`, "Assign the tasks by hand."),
      );
    // A successor may not review its predecessor's work, and the owner must be able to review everything.
    if (successor.role === "owner")
      throwRefusal(
        refuseField("successorId", "The owner cannot be a successor.", "Assign the tasks by hand."),
      );

    participantRows.update(tx.db, retired.id, { successorId: successor.id });
    recordEvent(tx, retired.id, "participant.successor_named", { data: { successorId: successor.id } });
    const owed = and(inArray(tasks.status, OPEN_STATUSES), eq(tasks.assignee, retired.id));
    for (const task of tx.db.select().from(tasks).where(owed).orderBy(tasks.number).all())
      changeTask(
        tx,
        task,
        { assignee: successor.id },
        { type: "task.edited", reason: `${successor.name} succeeds ${retired.name}` },
      );
    return viewParticipant(tx, { ...retired, successorId: successor.id });
  },
};

import { and, asc, eq, inArray, ne } from "drizzle-orm";
import { ROWID } from "@/db/rows";
import { participants, tasks } from "@/db/schema";
import type { Output } from "@/lib/contracts/operations";
import type { Role } from "@/lib/domain/authority/actor";
import { fail, refuse, refuseField } from "@/lib/domain/decision";
import { changesTo, keysOf, pick } from "@/lib/domain/values";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { Command, Query, Writing } from "../context";
import { liveChainsOf } from "../grants/chains";
import { giveRole } from "../grants/issue";
import { revoke } from "../grants/revoke";
import { raiseFinding } from "../guardrails/findings";
import { record } from "../history/record";
import { newId } from "../ids";
import { revokeClaims } from "../leases/release";
import { pageOfAll } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { participantRows } from "../tables";
import { endCredentialsOf, issueCredential } from "./credentials";
import {
  checkNameIsFree,
  findParticipant,
  keyOfParticipant,
  type Participant,
  viewParticipant,
} from "./directory";

export const listParticipants: Query<"listParticipants"> = (ctx, paging) => {
  const page = pageOfAll(
    ctx.db.select().from(participants).where(ne(participants.kind, "system")).orderBy(asc(ROWID)).all(),
    paging,
  );
  return { ...page, items: page.items.map((participant) => viewParticipant(ctx, participant)) };
};

export function enrol(tx: Writing, kind: "person" | "agent", name: string, role: Role): Participant {
  checkNameIsFree(tx, name);
  requirePasskey(tx);
  const participant = {
    id: newId(kind, tx.now),
    name,
    nameKey: keyOfParticipant(name),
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
  record(tx, participant.id, "participant.added", { after: { name, kind } });

  giveRole(tx, participant.id, role);
  return participant;
}

export const addAgent: Command<"addAgent"> = {
  run(tx, { name, role }) {
    const agent = enrol(tx, "agent", name, role);
    raiseFinding(tx, "new_participant", agent.id);
    return withNewToken(tx, agent);
  },
};

function withNewToken(tx: Writing, agent: Participant): Output<"addAgent"> {
  const token = issueCredential(tx, agent.id, "token").secret;
  const [command, script] = tx.host.command;
  const mcp = { command, args: [script, "mcp"], env: { DOCKET_URL: tx.host.origin(), DOCKET_TOKEN: token } };
  return { ...viewParticipant(tx, agent), token, mcp };
}

export const addPerson: Command<"addPerson"> = {
  run(tx, { name, role }) {
    const person = enrol(tx, "person", name, role);
    raiseFinding(tx, "new_participant", person.id);
    return viewParticipant(tx, person);
  },
};

export const updateParticipant: Command<"updateParticipant"> = {
  run(tx, { id, ...asked }) {
    const participant = findParticipant(tx, id);
    const after = changesTo(participant, asked);
    if (after.name !== undefined) checkNameIsFree(tx, after.name, participant.id);
    if (asked.role) replaceRole(tx, participant, asked.role);
    if (keysOf(after).length > 0) {
      participantRows.update(tx.db, participant.id, {
        ...after,
        nameKey: keyOfParticipant(after.name ?? participant.name),
      });
      record(tx, participant.id, "participant.edited", { before: pick(participant, keysOf(after)), after });
    }
    if (after.paused)
      revokeClaims(tx, ({ holderId }) => holderId === participant.id, `${participant.name} was paused`);
    return viewParticipant(tx, { ...participant, ...after });
  },
};

function replaceRole(tx: Writing, participant: Participant, role: Role): void {
  if (participant.role === "owner")
    fail(refuse("forbidden", "The owner's role cannot be changed.", "There is always one owner."));
  const [present] = liveChainsOf(tx, participant.id).find(([grant]) => grant.role) ?? [];
  if (present?.role === role) return;
  requirePasskey(tx);
  if (present) revoke(tx, present, `The role became ${role}`);
  giveRole(tx, participant.id, role);
}

export const replaceToken: Command<"replaceToken"> = {
  run(tx, { id }) {
    const agent = findParticipant(tx, id);
    if (agent.kind !== "agent")
      fail(
        refuseField(
          "id",
          `${agent.name} is a person, and people have no tokens.`,
          "Make a sign-in link instead.",
        ),
      );
    requirePasskey(tx);
    endCredentialsOf(tx, agent.id);
    record(tx, agent.id, "token.replaced");
    return withNewToken(tx, agent);
  },
};

export const retireParticipant: Command<"retireParticipant"> = {
  run(tx, { id, reason = "Retired" }) {
    const participant = findParticipant(tx, id);
    if (participant.role === "owner")
      fail(refuse("forbidden", "The owner cannot be retired.", "You can rename the owner instead."));

    revokeClaims(tx, ({ holderId }) => holderId === participant.id, `${participant.name} was retired`);
    endCredentialsOf(tx, participant.id);
    for (const [grant] of liveChainsOf(tx, participant.id)) revoke(tx, grant, reason);
    participantRows.update(tx.db, participant.id, { retiredAt: tx.now });
    record(tx, participant.id, "participant.retired", { reason });
    return viewParticipant(tx, { ...participant, retiredAt: tx.now });
  },
};

export const nameSuccessor: Command<"nameSuccessor"> = {
  run(tx, { id, successorId }) {
    const retired = findParticipant(tx, id, { retired: true });
    const successor = findParticipant(tx, successorId);
    if (retired.retiredAt === null)
      fail(refuse("illegal_transition", `${retired.name} has not been retired.`, "Retire them first."));
    if (retired.successorId !== null)
      fail(
        refuse("illegal_transition", `${retired.name} has a successor already.`, "Assign the tasks by hand."),
      );
    // A successor cannot review what its predecessor did, and the owner must be able to settle anything.
    if (successor.role === "owner")
      fail(refuseField("successorId", "The owner cannot be a successor.", "Assign the tasks by hand."));

    participantRows.update(tx.db, retired.id, { successorId: successor.id });
    record(tx, retired.id, "participant.successor_named", { data: { successorId: successor.id } });
    const owed = and(inArray(tasks.status, OPEN_STATUSES), eq(tasks.assignee, retired.id));
    for (const task of tx.db.select().from(tasks).where(owed).all())
      changeTask(
        tx,
        task,
        { assignee: successor.id },
        { type: "task.edited", reason: `${successor.name} succeeds ${retired.name}` },
      );
    return viewParticipant(tx, { ...retired, successorId: successor.id });
  },
};

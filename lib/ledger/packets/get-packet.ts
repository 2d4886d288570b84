import { fillRoute } from "@/lib/contracts/routes";
import { limitsOf } from "@/lib/domain/authority/grant";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, refuse } from "@/lib/domain/decision";
import { scopeOf } from "@/lib/domain/leases/claim";
import { expectedFor, LOCATION_OF, rulesFor, STOP_WHEN } from "@/lib/domain/packets/instructions";
import { clip } from "@/lib/domain/text";
import { pick } from "@/lib/domain/values";
import { taskRef } from "@/lib/domain/work/card";
import { POLICY_FIELDS } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { findTask } from "../cards/find";
import { actingAs, type Query, type Reading } from "../context";
import { sightOfParticipant } from "../grants/chains";
import { liveClaimOn } from "../leases/claims";
import { caseRows } from "../tables";
import { viewTask } from "../tasks/task-view";
import { fitPacket, type Whole } from "./fit";
import { toMarkdown } from "./markdown";
import { retrieve } from "./retrieve";
import { noteHandedOut } from "./staleness";
import { stateOf } from "./state";

export const getPacket: Query<"getPacket"> = (
  asker,
  { id, format, budget = asker.settings.packetBytes, as },
) => {
  const task = findTask(asker, id);
  const ctx = as === "agent" ? asItsAgent(asker, task) : asker;
  const found = retrieve(ctx, task);
  const packet = fitPacket(wholeOf(ctx, task), found, budget);
  if (as === "me")
    noteHandedOut(
      ctx,
      task,
      packet.provenance.sources.map(({ path }) => path),
    );
  return format === "markdown" ? toMarkdown(packet) : packet;
};

/** With the sight of its holder or assignee, or else of any worker; never with more than the asker's own. */
function asItsAgent(ctx: Reading, task: Task): Reading {
  const agentId = liveClaimOn(ctx, task)?.holderId ?? task.assignee;
  const theirs = agentId ? sightOfParticipant(ctx, agentId) : [[limitsOf("worker")]];
  if (!maySee({ sight: theirs }, task))
    fail(
      refuse(
        "forbidden",
        `${taskRef(task)} is too sensitive for an agent to see, so none gets a packet.`,
        "Assign it to an agent with a grant that names it, or lower its sensitivity.",
      ),
    );
  const sight = theirs.flatMap((chain) => ctx.actor.sight.map((own) => [...chain, ...own]));
  return actingAs(ctx, { ...ctx.actor, sight });
}

function wholeOf(ctx: Reading, task: Task): Whole {
  const view = viewTask(ctx, task);
  const { claim } = view;
  const policy = pick(task, POLICY_FIELDS);
  return {
    sensitivity: task.sensitivity,
    identity: {
      taskId: task.id,
      ...pick(view, ["ref", "title", "summary", "domain", "dueOn", "contextVersion"]),
      case: view.case && { ...view.case, summary: caseRows.get(ctx.db, view.case.id).summary },
      claim: claim && {
        id: claim.id,
        holder: claim.holder.name,
        fence: claim.fence,
        leaseUntil: claim.leaseUntil,
      },
    },
    contract: {
      ...policy,
      effectiveRisk: task.effectiveRisk,
      scope: scopeOf(task.executionMode),
      rules: rulesFor(policy, ctx.settings.ownEffects),
      stopWhen: STOP_WHEN,
    },
    state: stateOf(ctx, task, view),
    evidencePlan: {
      clauses: task.definitionOfDone.map((text) => ({
        text: clip(text, 120),
        expected: expectedFor(text, task.requiredEvidence),
      })),
      types: task.requiredEvidence.map((type) => ({ type, location: LOCATION_OF[type] })),
      submit:
        `Submit {outcome, summary, verification, evidence: [{type, location, description, verificationMethod}], clauses: [{met, evidence}]} ` +
        `(POST ${fillRoute("submit", { id: claim?.id ?? "CLAIM" }).path}). ` +
        "Answer the clauses in order, citing new evidence by its position from 0, and earlier evidence by its id.",
    },
  };
}

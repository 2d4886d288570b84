import type { ContractView } from "@/lib/contracts/views/guardrails";
import { GUARDRAILS_STREAM } from "@/lib/domain/history/event";
import { pick, isDeepEqual } from "@/lib/domain/values";
import { findParticipant, type Participant } from "../auth/find-participant";
import type { CommandHandler, QueryHandler, ReadContext } from "../context";
import { failField } from "../fail";
import { recordEvent } from "../history/record";
import { viewPage } from "../paging";
import { participantRows } from "../tables";
import { getParticipantSummary } from "../views";
import { listAuditedParticipants, grantedOperationClasses } from "./participant-activity";

export const listContracts: QueryHandler<"listContracts"> = (ctx, paging) =>
  viewPage(listAuditedParticipants(ctx), paging, (participant) => viewContract(ctx, participant));

export const setContract: CommandHandler<"setContract"> = {
  run(tx, { id, contract }) {
    const participant = findParticipant(tx, id);
    if (participant.role === "owner")
      failField("id", "The owner has no contract.", "Name an agent or another person.");
    const both = contract?.allowed.find((kind) => contract.prohibited.includes(kind));
    if (both)
      failField(
        "contract.prohibited",
        `"${both}" is both allowed and prohibited.`,
        "Keep it in one of the two.",
      );
    if (!isDeepEqual(participant.contract, contract)) {
      participantRows.update(tx.db, participant.id, { contract });
      recordEvent(tx, GUARDRAILS_STREAM, "contract.set", {
        before: pick(participant, ["contract"]),
        after: { contract },
        data: { participantId: participant.id },
      });
    }
    return viewContract(tx, { ...participant, contract });
  },
};

function viewContract(ctx: ReadContext, { id, contract }: Participant): ContractView {
  return { participant: getParticipantSummary(ctx, id), contract, granted: grantedOperationClasses(ctx, id) };
}

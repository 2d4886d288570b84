import type { ContractView } from "@/lib/contracts/views/oversight";
import { fail, refuseField } from "@/lib/domain/decision";
import { OVERSIGHT_STREAM } from "@/lib/domain/history/event";
import { pick, same } from "@/lib/domain/values";
import { findParticipant, type Participant } from "../access/directory";
import type { Command, Query, Reading } from "../context";
import { record } from "../history/record";
import { pageOfAll, viewPage } from "../paging";
import { participantRows } from "../tables";
import { who } from "../views";
import { audited, grantedTo } from "./conduct";

export const listContracts: Query<"listContracts"> = (ctx, paging) =>
  viewPage(pageOfAll(audited(ctx), paging), (participant) => viewContract(ctx, participant));

export const setContract: Command<"setContract"> = {
  run(tx, { id, contract }) {
    const participant = findParticipant(tx, id);
    if (participant.role === "owner")
      fail(refuseField("id", "The owner has no contract.", "Name an agent or another person."));
    const both = contract?.allowed.find((kind) => contract.prohibited.includes(kind));
    if (both)
      fail(
        refuseField(
          "contract.prohibited",
          `"${both}" is both allowed and prohibited.`,
          "Keep it in one of the two.",
        ),
      );
    if (!same(participant.contract, contract)) {
      participantRows.update(tx.db, participant.id, { contract });
      record(tx, OVERSIGHT_STREAM, "contract.set", {
        before: pick(participant, ["contract"]),
        after: { contract },
        data: { participantId: participant.id },
      });
    }
    return viewContract(tx, { ...participant, contract });
  },
};

function viewContract(ctx: Reading, { id, contract }: Participant): ContractView {
  return { participant: who(ctx, id), contract, granted: grantedTo(ctx, id) };
}

import type { ModelUsageView } from "@/lib/contracts/views/model";
import { formatCount } from "@/lib/domain/text";
import { Hint } from "../ui/page";

/** What a batch took of the model. A figure that the model did not report is left out. */
export function BatchUsage({
  usage: { calls, inputTokens, outputTokens, costUsd },
}: {
  usage: ModelUsageView;
}) {
  const figures = [
    `${formatCount(calls, "call")} to the model`,
    inputTokens !== null && `${formatCount(inputTokens, "token")} in`,
    outputTokens !== null && `${formatCount(outputTokens, "token")} out`,
    costUsd !== null && `$${costUsd.toFixed(3)}`,
  ];
  return <Hint>{figures.filter(Boolean).join(", ")}</Hint>;
}

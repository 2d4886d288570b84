import type { DeliveryView } from "@/lib/contracts/views/guardrails";
import type { NudgeDeliveryState } from "@/lib/domain/nudges/delivery";
import { NUDGE_ADAPTER_LABELS } from "@/lib/domain/nudges/nudge";
import { RowActions } from "../agenda/row-actions";
import { CardLink } from "../card/card-link";
import { type PagedList, usePagedList } from "../data/queries";
import { useApiMutation } from "../data/use-api-mutation";
import type { BadgeSpec } from "../labels/labels";
import { Badge } from "../ui/badge";
import { DisclosureSummary } from "../ui/disclosure";
import { ListFooter, ListRow, RowList, Hint } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { NUDGE_KIND_LABELS } from "./nudge-times";

const DELIVERY_STATE_BADGES: Record<NudgeDeliveryState, BadgeSpec> = {
  held: ["Held", "plain"],
  sending: ["Sending", "accent"],
  sent: ["Sent", "good"],
  failed: ["Will try again", "warn"],
  abandoned: ["Given up", "bad"],
  unknown: ["May have arrived", "warn"],
  suppressed: ["Not sent", "plain"],
};

export function NudgeDeliveryList() {
  const undecided = usePagedList("listDeliveries", { needs: "decision", limit: 10 });
  const all = usePagedList("listDeliveries", { limit: 10 });
  return (
    <>
      <DeliveryRows list={undecided} />
      {all.total > 0 && (
        <details>
          <DisclosureSummary className="mb-1 w-fit py-1 text-muted">
            What became of each nudge
          </DisclosureSummary>
          <DeliveryRows list={all} />
        </details>
      )}
    </>
  );
}

function DeliveryRows({ list }: { list: PagedList<DeliveryView> }) {
  const act = useApiMutation();
  return (
    <>
      <RowList>
        {list.items.map(({ id, adapter, kind, task, state, reason, at }) => {
          const title = task?.title ?? (kind === "test" ? "A test" : NUDGE_KIND_LABELS[kind]);
          const decide = (decision: "resend" | "leave") => () => act("decideDelivery", { id, decision });
          return (
            <ListRow
              key={id}
              actions={
                <>
                  <Badge of={DELIVERY_STATE_BADGES[state]} />
                  {(state === "unknown" || state === "abandoned") && (
                    <RowActions
                      title={title}
                      main={[
                        ["Leave it", decide("leave")],
                        kind !== "test" && ["Send again", decide("resend")],
                      ]}
                    />
                  )}
                </>
              }
            >
              <p>{task ? <CardLink card={task} /> : <span className="font-medium">{title}</span>}</p>
              <Hint>
                {NUDGE_ADAPTER_LABELS[adapter]} · <TimeAgo at={at} />
                {reason && ` · ${reason}`}
              </Hint>
            </ListRow>
          );
        })}
      </RowList>
      {list.items.length > 0 && <ListFooter list={list} />}
    </>
  );
}

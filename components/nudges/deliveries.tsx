import type { DeliveryView } from "@/lib/contracts/views/oversight";
import type { DeliveryState } from "@/lib/domain/nudges/delivery";
import { ADAPTER_NAMES } from "@/lib/domain/nudges/nudge";
import { Commands } from "../agenda/commands";
import { CardLink } from "../card/card-link";
import { useAct } from "../data/act";
import { type List, useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Summary } from "../ui/disclosure";
import { ListEnd, Row, Rows } from "../ui/page";
import { Ago } from "../ui/time";
import type { Toned } from "../words/labels";
import { NUDGE_KIND } from "./nudge-times";

const STATE: Record<DeliveryState, Toned> = {
  held: ["Held", "plain"],
  sending: ["Sending", "accent"],
  sent: ["Sent", "good"],
  failed: ["Will try again", "warn"],
  abandoned: ["Given up", "bad"],
  unknown: ["May have arrived", "warn"],
  suppressed: ["Not sent", "plain"],
};

export function Deliveries() {
  const undecided = useList("listDeliveries", { state: ["unknown", "abandoned"], limit: 10 });
  const all = useList("listDeliveries", { limit: 10 });
  return (
    <>
      <DeliveryRows list={undecided} />
      {all.total > 0 && (
        <details>
          <Summary className="mb-1 w-fit py-1 text-muted">What became of each nudge</Summary>
          <DeliveryRows list={all} />
        </details>
      )}
    </>
  );
}

function DeliveryRows({ list }: { list: List<DeliveryView> }) {
  const act = useAct();
  return (
    <>
      <Rows>
        {list.items.map(({ id, adapter, kind, task, state, reason, at }) => {
          const title = task?.title ?? (kind === "test" ? "A test" : NUDGE_KIND[kind]);
          const decide = (decision: "resend" | "leave") => () => act("decideDelivery", { id, decision });
          return (
            <Row
              key={id}
              actions={
                <>
                  <Badge of={STATE[state]} />
                  {(state === "unknown" || state === "abandoned") && (
                    <Commands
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
              <p className="text-xs text-muted">
                {ADAPTER_NAMES[adapter]} · <Ago at={at} />
                {reason && ` · ${reason}`}
              </p>
            </Row>
          );
        })}
      </Rows>
      {list.items.length > 0 && <ListEnd list={list} />}
    </>
  );
}

import { counted } from "@/lib/domain/text";
import { useList } from "../data/queries";
import { ListEnd, Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { sayAction } from "../words/action";
import { RECENT_REFUSALS } from "./queries";

export function Refusals() {
  const refusals = useList("listRefusals", RECENT_REFUSALS);
  return (
    <Section title="Refusals">
      <Rows>
        {refusals.items.map(({ id, actor, operation, detail, times, at }) => (
          <li key={id} className="px-4 py-2.5 wrap-anywhere">
            <p className="flex items-baseline justify-between gap-4">
              <span>
                <bdi className="font-medium">{actor?.name ?? "Somebody unknown"}</bdi> tried to{" "}
                {sayAction(operation)}
                {times > 1 && `, ${counted(times, "time")}`}
              </span>
              <span className="text-xs text-muted">
                <Ago at={at} />
              </span>
            </p>
            <p className="text-xs text-muted">{detail}</p>
          </li>
        ))}
      </Rows>
      <ListEnd
        list={refusals}
        empty="Nothing has been refused. An attempt to go beyond a grant appears here."
      />
    </Section>
  );
}

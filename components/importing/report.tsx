import { type ReactNode, useState } from "react";
import type { ImportReport } from "@/lib/contracts/views/imports";
import type { Remark } from "@/lib/domain/importing/record";
import { sayArrivals } from "@/lib/domain/importing/say";
import { counted } from "@/lib/domain/text";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Summary } from "../ui/disclosure";
import { Fact, Facts, Row, Rows } from "../ui/page";
import { OnDay } from "../ui/time";
import { PRIORITY, STATUS } from "../words/labels";

const FIRST = 5;
const MORE = 200;

export function Report({ found, imported, statuses, sample, skipped, doubts }: ImportReport) {
  const some = sample.length < imported;
  return (
    <>
      <Facts>
        <Fact name="Found">{counted(found, "record")}</Fact>
        <Fact name="To import">{imported > 0 ? sayArrivals(statuses) : "Nothing"}</Fact>
      </Facts>
      <Listed open title={some ? "The first cards" : "Cards"} items={sample}>
        {({ source, title, status, priority, dueOn }, place) => (
          <Row key={place} actions={<Badge of={STATUS[status]} />}>
            <p className="font-medium">
              <bdi>{title}</bdi>
            </p>
            <p className="text-xs text-muted">
              <bdi>{source}</bdi>
              {priority !== "P2" && ` · ${PRIORITY[priority]}`}
              {dueOn && (
                <>
                  {" · Due "}
                  <OnDay day={dueOn} />
                </>
              )}
            </p>
          </Row>
        )}
      </Listed>
      <Listed title="Left out" open={imported === 0} items={skipped}>
        {remarkRow}
      </Listed>
      <Listed title="To check" items={doubts}>
        {remarkRow}
      </Listed>
    </>
  );
}

function remarkRow({ source, reason }: Remark, place: number) {
  return (
    <Row key={place}>
      <p>{reason}</p>
      <p className="text-xs text-muted">
        <bdi>{source}</bdi>
      </p>
    </Row>
  );
}

interface ListedProps<T> {
  title: string;
  open?: boolean;
  items: T[];
  children: (item: T, place: number) => ReactNode;
}

/** A second import of a large source leaves out thousands, so they are drawn as they are asked for. */
function Listed<T>({ title, open, items, children }: ListedProps<T>) {
  const [shown, setShown] = useState(FIRST);
  if (items.length === 0) return null;
  return (
    <details open={open}>
      <Summary className="mb-1 w-fit py-1 font-medium">
        {title} ({items.length.toLocaleString("en")})
      </Summary>
      <Rows>{items.slice(0, shown).map(children)}</Rows>
      {items.length > shown && (
        <Button look="quiet" className="mt-1 w-full" onClick={() => setShown(shown + MORE)}>
          Show more ({(items.length - shown).toLocaleString("en")})
        </Button>
      )}
    </details>
  );
}

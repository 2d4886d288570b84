import { RefreshCw } from "lucide-react";
import { useState } from "react";
import type { FindingView } from "@/lib/contracts/views/oversight";
import {
  type FindingState,
  headline,
  OPEN_FINDING_STATES,
  OWN_SOURCE,
} from "@/lib/domain/guardrails/finding";
import { saySource } from "@/lib/domain/guardrails/source";
import { keysOf } from "@/lib/domain/values";
import { Commands } from "../agenda/commands";
import { CardLink } from "../card/card-link";
import { useAct } from "../data/act";
import { useDomain, useMay } from "../data/desk";
import { useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Segments } from "../ui/fields";
import { ListEnd, Row, Rows, Section } from "../ui/page";
import { SlowButton } from "../ui/slow-button";
import { Ago } from "../ui/time";
import { inWords, type Toned } from "../words/labels";

const STATE: Partial<Record<FindingState, Toned>> = {
  acknowledged: ["Acknowledged", "plain"],
  stale: ["May be out of date", "warn"],
};

const SHOWN = { open: undefined, resolved: "resolved", archived: "archived" } as const;
const NONE = {
  open: "The guardrails have nothing to point out.",
  resolved: "None has resolved itself in the last 30 days.",
  archived: "None has been put away.",
};

export function Findings() {
  const [shown, setShown] = useState<keyof typeof SHOWN>("open");
  const list = useList("listFindings", { domain: useDomain(), state: SHOWN[shown] });
  const checkedAt = list.first?.checkedAt;
  return (
    <Section id="findings" title="Findings" action={<CheckNow />}>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Segments
          label="Which findings"
          of={keysOf(SHOWN).map((key) => [key, inWords(key)])}
          value={shown}
          onChange={(value) => setShown(value as typeof shown)}
        />
        {checkedAt && (
          <p className="text-xs text-muted">
            Checked <Ago at={checkedAt} />
          </p>
        )}
      </div>
      <Rows>
        {list.items.map((finding) => (
          <FindingLine key={finding.id} finding={finding} />
        ))}
      </Rows>
      <ListEnd list={list} empty={checkedAt ? NONE[shown] : "The guardrails have not run yet."} />
    </Section>
  );
}

function CheckNow() {
  const act = useAct();
  return (
    useMay("runGuard") && (
      <SlowButton look="quiet" icon={RefreshCw} doing="Checking…" run={() => act("runGuard", {})}>
        Check now
      </SlowButton>
    )
  );
}

function FindingLine({ finding }: { finding: FindingView }) {
  const { id, rule, state, source, subject, cards, detail, action, needsOwner, createdAt, resolvedAt } =
    finding;
  const act = useAct();
  const isOpen = OPEN_FINDING_STATES.includes(state);
  const mayAnswer = useMay("acknowledgeFindings") && isOpen;
  const badge = needsOwner && state === "detected" ? (["Needs you", "warn"] as const) : STATE[state];
  const title = headline(finding);
  return (
    <Row
      actions={
        <>
          {badge && <Badge of={badge} />}
          {mayAnswer && (
            <Commands
              title={title}
              main={[
                state === "detected" && ["Acknowledge", () => act("acknowledgeFindings", { ids: [id] })],
              ]}
              more={[["Archive", () => void act("archiveFindings", { ids: [id] }, { done: "Archived" })]]}
            />
          )}
        </>
      }
    >
      <p className="font-medium">
        <bdi>{title}</bdi>
      </p>
      <p>
        <bdi>{detail}</bdi>
      </p>
      {isOpen && <p className="text-muted">{action}</p>}
      <p className="mt-0.5 text-xs text-muted *:not-first:before:content-['_·_']">
        {source !== OWN_SOURCE && rule !== "source_unavailable" && (
          <span>
            {saySource(source)}, <bdi>{subject}</bdi>
          </span>
        )}
        {cards.map((card) => (
          <span key={card.id}>
            <CardLink card={card} className="inline-block py-1 underline">
              {card.ref}
            </CardLink>
          </span>
        ))}
        <span>
          {resolvedAt ? "Resolved" : "First seen"} <Ago at={resolvedAt ?? createdAt} />
        </span>
      </p>
    </Row>
  );
}

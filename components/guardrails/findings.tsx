import { RefreshCw } from "lucide-react";
import { useState } from "react";
import type { FindingView } from "@/lib/contracts/views/guardrails";
import {
  type FindingState,
  formatFindingHeadline,
  OPEN_FINDING_STATES,
  DOCKET_SOURCE,
} from "@/lib/domain/guardrails/finding";
import { formatSourceName } from "@/lib/domain/guardrails/source";
import { keysOf } from "@/lib/domain/values";
import { RowActions } from "../agenda/row-actions";
import { CardLink } from "../card/card-link";
import { usePagedList } from "../data/queries";
import { useDomain, useCan } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { humaniseName, type BadgeSpec } from "../labels/labels";
import { AsyncButton } from "../ui/async-button";
import { Badge } from "../ui/badge";
import { SegmentedControl } from "../ui/fields";
import { ListRow, PageSection, Hint, PagedRows } from "../ui/page";
import { TimeAgo } from "../ui/time";

const FINDING_STATE_BADGES: Partial<Record<FindingState, BadgeSpec>> = {
  acknowledged: ["Acknowledged", "plain"],
  stale: ["May be out of date", "warn"],
};

const STATE_FILTERS = { open: undefined, resolved: "resolved", archived: "archived" } as const;
const EMPTY_LIST_TEXT = {
  open: "The guardrails have nothing to point out.",
  resolved: "None has resolved itself in the last 30 days.",
  archived: "None has been put away.",
};

export function GuardrailFindingsSection() {
  const [shown, setShown] = useState<keyof typeof STATE_FILTERS>("open");
  const list = usePagedList("listFindings", { domain: useDomain(), state: STATE_FILTERS[shown] });
  const checkedAt = list.firstPage?.checkedAt;
  return (
    <PageSection id="findings" title="Findings" action={<RunGuardrailsButton />}>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <SegmentedControl
          label="Which findings"
          of={keysOf(STATE_FILTERS).map((key) => [key, humaniseName(key)])}
          value={shown}
          onChange={setShown}
        />
        {checkedAt && (
          <Hint>
            Checked <TimeAgo at={checkedAt} />
          </Hint>
        )}
      </div>
      <PagedRows list={list} empty={checkedAt ? EMPTY_LIST_TEXT[shown] : "The guardrails have not run yet."}>
        {(finding) => <FindingListItem key={finding.id} finding={finding} />}
      </PagedRows>
    </PageSection>
  );
}

function RunGuardrailsButton() {
  const act = useApiMutation();
  return (
    useCan("runGuard") && (
      <AsyncButton look="quiet" icon={RefreshCw} busyLabel="Checking…" run={() => act("runGuard", {})}>
        Check now
      </AsyncButton>
    )
  );
}

function FindingListItem({ finding }: { finding: FindingView }) {
  const { id, rule, state, source, subject, cards, detail, action, needsOwner, createdAt, resolvedAt } =
    finding;
  const act = useApiMutation();
  const isOpen = OPEN_FINDING_STATES.includes(state);
  const mayAnswer = useCan("acknowledgeFindings") && isOpen;
  const badge =
    needsOwner && state === "detected" ? (["Needs you", "warn"] as const) : FINDING_STATE_BADGES[state];
  const title = formatFindingHeadline(finding);
  return (
    <ListRow
      actions={
        <>
          {badge && <Badge of={badge} />}
          {mayAnswer && (
            <RowActions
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
        {source !== DOCKET_SOURCE && rule !== "source_unavailable" && (
          <span>
            {formatSourceName(source)}, <bdi>{subject}</bdi>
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
          {resolvedAt ? "Resolved" : "First seen"} <TimeAgo at={resolvedAt ?? createdAt} />
        </span>
      </p>
    </ListRow>
  );
}

import type { SourceView } from "@/lib/contracts/views/oversight";
import { STAGES } from "@/lib/domain/guardrails/outside";
import { saySource } from "@/lib/domain/guardrails/source";
import { counted } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { useList } from "../data/queries";
import { Badge, Callout } from "../ui/badge";
import { Row, Rows, Section, Vacant } from "../ui/page";
import { Ago } from "../ui/time";
import { HEALTH, inWords, type Toned } from "../words/labels";

const STATE: Record<SourceView["state"], Toned> = {
  fresh: ["Read-only", "plain"],
  old: ["Old snapshot", "warn"],
  unavailable: ["Unavailable", "bad"],
  unread: ["Not read yet", "warn"],
};

export function OutsideWork() {
  return useList("listSources", {}).items.map((board) => <OutsideBoard key={board.source} board={board} />);
}

function OutsideBoard({
  board: { source, state, problem, takenAt, counts, skipped, running },
}: {
  board: SourceView;
}) {
  const held = STAGES.flatMap((stage) =>
    counts[stage]
      ? `${counts[stage].toLocaleString("en")} ${stage === "review" ? "in review" : stage === "backlog" ? "in the backlog" : stage}`
      : [],
  );
  return (
    <Section
      title={saySource(source)}
      action={
        <div className="me-3 flex">
          <Badge of={STATE[state]} />
        </div>
      }
    >
      {problem && (
        <Callout tone="bad">
          <p>{problem}</p>
        </Callout>
      )}
      <p className="text-xs text-muted">
        {takenAt ? (
          <>
            {state === "fresh" ? "Snapshot of " : "This is how it stood "}
            <Ago at={takenAt} />:{" "}
            {[...held, ...(skipped > 0 ? [`${counted(skipped, "row")} skipped`] : [])].join(", ") ||
              "no cards"}
          </>
        ) : (
          "Nothing is known of its work."
        )}
      </p>
      <Rows>
        {running.map((work, index) => (
          <OutsideLine key={`${work.id} ${index}`} work={work} isOld={state !== "fresh"} />
        ))}
      </Rows>
      {running.length === 0 && state === "fresh" && <Vacant>Nothing is running there.</Vacant>}
    </Section>
  );
}

function OutsideLine({ work, isOld }: { work: SourceView["running"][number]; isOld: boolean }) {
  const { id, title, status, url, issues, holder, health, lastHeartbeatAt } = work;
  return (
    <Row
      actions={
        <Badge
          of={isOld ? ["Not known now", "plain"] : health ? HEALTH[health] : [inWords(status), "accent"]}
        />
      }
    >
      <p className="font-medium">
        <OutsideLink url={url}>{title}</OutsideLink>
      </p>
      <p className="text-xs text-muted *:not-first:before:content-['_·_']">
        <span>
          <bdi>
            {distinct([id, ...issues])
              .slice(0, 4)
              .join(", ")}
          </bdi>
        </span>
        {holder && (
          <span>
            <bdi className="font-medium text-ink">{holder}</bdi>
          </span>
        )}
        {lastHeartbeatAt && (
          <span>
            last heartbeat <Ago at={lastHeartbeatAt} />
          </span>
        )}
      </p>
    </Row>
  );
}

/** The address comes from outside, so only a web page's is followed. */
export function OutsideLink({ url, children }: { url: string | null | undefined; children: string }) {
  return url && /^https?:\/\//.test(url) ? (
    <a dir="auto" href={url} target="_blank" rel="noreferrer" className="hover:underline">
      {children}
    </a>
  ) : (
    <bdi>{children}</bdi>
  );
}

import type { AgendaItem } from "@/lib/contracts/views/agenda";
import type { CatchUpGroup } from "@/lib/domain/agenda/catch-up";
import { addDays } from "@/lib/domain/agenda/time";
import { CHASE_AFTER_DAYS } from "@/lib/domain/work/wait";
import { RefAndTitle } from "../card/card-link";
import { type Gesture, useAct } from "../data/act";
import { cardHref, noteHref } from "../data/address";
import { useDesk, useToday } from "../data/desk";
import { dropFromCatchUp } from "../data/optimistic";
import { RuleDecision } from "../intake/rules";
import { Button, buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Row } from "../ui/page";
import { Ago, OnDay } from "../ui/time";

interface Props {
  group: CatchUpGroup;
  item: AgendaItem;
}

export function CatchUpLine({ group, item }: Props) {
  const { ref, title, detail, on, at } = item;
  const below = (
    <p className="line-clamp-3 text-xs text-muted">
      <bdi>{detail}</bdi>
      {on && group !== "chase" && (
        <>
          {" "}
          <OnDay day={on} />
        </>
      )}
      {at && (
        <>
          {" "}
          · <Ago at={at} />
        </>
      )}
    </p>
  );
  return (
    <Row actions={<LineActions group={group} item={item} />}>
      {ref ? (
        <RefAndTitle card={{ ref, title }}>{below}</RefAndTitle>
      ) : (
        <>
          <p className="font-medium">{title}</p>
          {below}
        </>
      )}
    </Row>
  );
}

function LineActions({ group, item: { id, kind, title, ref = "", dated = "dueOn" } }: Props) {
  const act = useAct();
  const { me } = useDesk();
  const today = useToday();
  const clears = (done?: string): Gesture => ({ done, optimistic: (client) => dropFromCatchUp(client, id) });
  const button = (label: string, onClick: () => Promise<unknown>, look?: "quiet") => (
    <Button look={look} onClick={() => void onClick()}>
      {label}
    </Button>
  );
  const link = (label: string, href: string) => (
    <Link href={href} className={buttonClass()}>
      {label}
    </Link>
  );
  const open = ref && link("Open", cardHref(ref));

  if (group === "reviews")
    return link("Review", kind === "proposal" ? `/review?proposal=${id}` : `/review?task=${ref}`);
  if (kind === "inbox") return link("File it", `/inbox?item=${id}`);
  if (kind === "note") return link("Open", noteHref({ path: id }));
  if (me.role !== "owner" || kind === "appointment") return open;
  if (kind === "rule") return <RuleDecision id={id} wording={title} />;
  if (kind === "lease")
    return button("Revoke", () => act("revokeClaim", { id }, clears(`${ref} is ready again`)));
  if (kind === "handoff") return button("Dismiss", () => act("dismissHandoff", { id }, clears()));
  if (kind === "finding") {
    return (
      <>
        <Link href="/settings" className={buttonClass("quiet")}>
          Check in Settings
        </Link>
        {button("I expected this", () => act("acknowledgeFindings", { ids: [id] }, clears()))}
      </>
    );
  }
  if (group === "findings") return open;
  if (group === "chase") {
    const chased = () => ({
      chaseOn: addDays(today, CHASE_AFTER_DAYS),
      lastVerifiedAt: new Date().toISOString(),
    });
    return (
      <>
        {button(
          "Stop waiting",
          () => act("moveTask", { id, to: "ready" }, clears(`${ref} is ready again`)),
          "quiet",
        )}
        {button("Chased", () =>
          act("updateTask", { id, wait: chased() }, clears(`${ref} comes back in a week`)),
        )}
      </>
    );
  }
  const tomorrow = { id, [dated]: addDays(today, 1) };
  return (
    <>
      {button(
        "Tomorrow",
        () =>
          act(kind === "case" ? "updateCase" : "updateTask", tomorrow, clears(`${ref} moved to tomorrow`)),
        "quiet",
      )}
      {kind === "todo" ? button("Done", () => act("completeTask", { id }, clears(`${ref} is done`))) : open}
    </>
  );
}

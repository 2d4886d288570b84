import type { AgendaItem } from "@/lib/contracts/views/agenda";
import type { CatchUpGroup } from "@/lib/domain/agenda/catch-up";
import { clearing, Commands, type ItemCommand } from "../agenda/commands";
import { ItemCommands } from "../agenda/item-commands";
import { useAct } from "../data/act";
import { cardHref } from "../data/address";
import { useDesk } from "../data/desk";
import { RuleDecision } from "../intake/rules";

/** What can be done with a line of the catch-up. */
export function LineCommands({ group, item }: { group: CatchUpGroup; item: AgendaItem }) {
  const { id, kind, title, ref = "" } = item;
  const act = useAct();
  const { me } = useDesk();
  const only = (...main: (ItemCommand | false)[]) => <Commands title={title} main={main} />;
  const open = only(ref !== "" && ["Open", cardHref(ref)]);

  if (group === "reviews")
    return only(["Review", kind === "proposal" ? `/review?proposal=${id}` : `/review?task=${ref}`]);
  if (kind === "inbox") return only(["File it", `/inbox?item=${id}`]);
  if (kind === "weeklyReview") return only(["Begin", "/week/review"]);
  if (group !== "leases" && group !== "findings") return <ItemCommands item={item} />;
  if (me.role !== "owner") return open;
  switch (kind) {
    case "rule":
      return <RuleDecision id={id} wording={title} />;
    case "lease":
      return only(["Revoke", () => act("revokeClaim", { id }, clearing(item, `${ref} is ready again`))]);
    case "handoff":
      return only(["Dismiss", () => act("dismissHandoff", { id }, clearing(item))]);
    case "finding":
      if (item.rule)
        return only(
          ["Acknowledge", () => act("acknowledgeFindings", { ids: [id] }, clearing(item))],
          ["Look", "/leases#findings"],
        );
      return only(
        ["Check in Settings", "/settings/people"],
        ["I expected this", () => act("acknowledgeFindings", { ids: [id] }, clearing(item))],
      );
    default:
      return open;
  }
}

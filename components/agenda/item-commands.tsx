import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { addDays } from "@/lib/domain/agenda/time";
import { useAct } from "../data/act";
import { attachmentHref, cardHref, noteHref } from "../data/address";
import { useDomain, useMay, useToday } from "../data/desk";
import { clearing, Commands, type ItemCommand } from "./commands";
import { TaskCommands, WaitCommands } from "./task-commands";

/** What can be done with anything that has a day, wherever it is listed. */
export function ItemCommands({ item }: { item: AgendaItem }) {
  const { id, kind, title, ref, on = "", path = "", line, dated } = item;
  const act = useAct();
  const today = useToday();
  const domain = useDomain();
  const mayPlan = useMay("updateCase");
  const only = (...main: (ItemCommand | false | undefined)[]) => <Commands title={title} main={main} />;

  if (!mayPlan || item.done || item.projected) return null;
  switch (kind) {
    case "todo":
    case "task":
      return dated === "chaseOn" ? <WaitCommands item={item} /> : <TaskCommands item={item} />;
    case "case":
      return only(
        on <= today && [
          "Tomorrow",
          () =>
            act(
              "updateCase",
              { id, dueOn: addDays(today, 1) },
              clearing(item, `${ref ?? ""} moved to tomorrow`),
            ),
        ],
        ["Open", cardHref(ref ?? "")],
      );
    case "appointment":
      return only(
        ref
          ? ["Preparation", cardHref(ref)]
          : on >= today && [
              "Add preparation",
              () => act("addPreparation", { id }, { done: "Added a to-do to prepare" }),
            ],
      );
    case "birthday":
      return only(
        ref
          ? ["Gift task", cardHref(ref)]
          : [
              "Add a gift task",
              () => act("addGiftTask", { path, line, domain }, { done: "Added a to-do to find a gift" }),
            ],
      );
    case "line":
      return only([
        "Track it",
        () => act("trackLine", { path, line: line ?? 0, domain }, clearing(item, "It is now a card")),
      ]);
    case "note":
      return only(["Open", noteHref({ path: id })]);
    case "file":
      return only(["Open", () => window.open(attachmentHref(id), "_blank", "noopener")]);
    default:
      return null;
  }
}

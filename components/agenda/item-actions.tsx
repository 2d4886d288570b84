import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { addDays } from "@/lib/domain/agenda/time";
import { useApiMutation } from "../data/use-api-mutation";
import { attachmentHref, cardHref, noteHref } from "../data/urls";
import { useDomain, useCan, useToday } from "../data/session";
import { isOpenOccurrence, OccurrenceMenu } from "./occurrence-menu";
import { removesFromAgenda, RowActions, type RowAction } from "./row-actions";
import { AgendaTaskActions, WaitingTaskActions } from "./task-actions";

export function AgendaItemActions({ item }: { item: AgendaItem }) {
  const { id, kind, title, ref, on = "", path = "", line, dated } = item;
  const act = useApiMutation();
  const today = useToday();
  const domain = useDomain();
  const mayPlan = useCan("updateCase");
  const only = (...main: (RowAction | false | undefined)[]) => <RowActions title={title} main={main} />;

  if (!mayPlan || item.done) return null;
  if (item.projected) return isOpenOccurrence(item) && <OccurrenceMenu item={item} />;
  switch (kind) {
    case "todo":
    case "task":
      return dated === "chaseOn" ? <WaitingTaskActions item={item} /> : <AgendaTaskActions item={item} />;
    case "case":
      return only(
        on <= today && [
          "Tomorrow",
          () =>
            act(
              "updateCase",
              { id, dueOn: addDays(today, 1) },
              removesFromAgenda(item, `${ref ?? ""} moved to tomorrow`),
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
        () =>
          act("trackLine", { path, line: line ?? 0, domain }, removesFromAgenda(item, "It is now a card")),
      ]);
    case "note":
      return only(["Open", noteHref({ path: id })]);
    case "file":
      return only(["Open", () => window.open(attachmentHref(id), "_blank", "noopener")]);
    default:
      return null;
  }
}

import { useState } from "react";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import { DEFAULT_CHASE_DAYS } from "@/lib/domain/work/wait";
import type { CardPatch } from "../card/use-card-editor";
import { type MutationOptions, useApiMutation } from "../data/use-api-mutation";
import { cardHref } from "../data/urls";
import { useToday } from "../data/session";
import { formatRelativeDay } from "../labels/time";
import { removesFromAgenda, RowActions, type RowAction } from "./row-actions";
import { PickDayDialog } from "./day-dialog";
import { DeadlineDialog } from "./deadline-dialog";

export function AgendaTaskActions({ item }: { item: AgendaItem }) {
  const { id, kind, title, ref = "", on, dated, repeats, occurrence } = item;
  const act = useApiMutation();
  const today = useToday();
  const [asking, ask] = useState<"plannedOn" | "dueOn">();
  const tomorrow = addDays(today, 1);

  const change = (patch: CardPatch, options: MutationOptions) => act("updateTask", { id, ...patch }, options);
  const plan = (day: Day) => () =>
    void change({ plannedOn: day }, { done: `${ref} is planned for ${formatRelativeDay(day, today)}` });
  const finish = () =>
    act(
      "completeTask",
      { id, occurrence },
      removesFromAgenda(item, `${ref} is done${repeats ? " for this time" : ""}`),
    );
  const putOff: RowAction | false =
    dated === "dueOn" && repeats
      ? kind === "todo" && [
          "Skip",
          () =>
            act("skipOccurrence", { id, occurrence }, removesFromAgenda(item, `${ref} is skipped this time`)),
        ]
      : dated !== undefined &&
        on !== undefined &&
        on <= today && [
          "Tomorrow",
          () => change({ [dated]: tomorrow }, removesFromAgenda(item, `${ref} moved to tomorrow`)),
        ];

  return (
    <>
      <RowActions
        title={title}
        main={[putOff, kind === "todo" ? ["Done", finish] : ["Open", cardHref(ref)]]}
        more={[
          !(dated === "plannedOn" && on === today) && ["Plan for today", plan(today)],
          ["Plan for tomorrow", plan(tomorrow)],
          ["Plan for another day…", () => ask("plannedOn")],
          repeats && dated === "dueOn" && ["Move…", () => ask("dueOn")],
          !repeats && [
            dated === "dueOn" ? "Change the deadline…" : "Give it a deadline…",
            () => ask("dueOn"),
          ],
          dated !== "dueOn" && [
            "Someday",
            () =>
              void change(
                { someday: true, plannedOn: null },
                removesFromAgenda(item, `${ref} is kept for someday`),
              ),
          ],
        ]}
      />
      {asking === "dueOn" && <DeadlineDialog item={item} onClose={() => ask(undefined)} />}
      {asking === "plannedOn" && (
        <PickDayDialog
          title="Plan it for a day"
          about={title}
          field="plannedOn"
          day={dated === "plannedOn" ? on : undefined}
          save={(day) => change({ plannedOn: day || null }, { quiet: true, done: "Saved" })}
          onClose={() => ask(undefined)}
        />
      )}
    </>
  );
}

export function WaitingTaskActions({ item }: { item: AgendaItem }) {
  const { id, title, ref = "", on, version } = item;
  const act = useApiMutation();
  const today = useToday();
  const [asking, setAsking] = useState(false);
  const chased = () => ({
    chaseOn: addDays(today, DEFAULT_CHASE_DAYS),
    lastVerifiedAt: new Date().toISOString(),
  });
  return (
    <>
      <RowActions
        title={title}
        main={[
          [
            "Stop waiting",
            () =>
              act(
                "moveTask",
                { id, to: "ready", expectedVersion: version },
                removesFromAgenda(item, `${ref} is ready again`),
              ),
          ],
          [
            "Chased",
            () =>
              act(
                "updateTask",
                { id, wait: chased() },
                removesFromAgenda(item, `${ref} comes back in a week`),
              ),
          ],
        ]}
        more={[["Chase on another day…", () => setAsking(true)]]}
      />
      {asking && (
        <PickDayDialog
          title="Chase it on"
          about={title}
          field="wait.chaseOn"
          day={on}
          save={(chaseOn) => act("updateTask", { id, wait: { chaseOn } }, { quiet: true, done: "Saved" })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

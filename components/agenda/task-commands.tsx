import { useState } from "react";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import { CHASE_AFTER_DAYS } from "@/lib/domain/work/wait";
import type { Patch } from "../card/use-edit";
import { type Gesture, useAct } from "../data/act";
import { cardHref } from "../data/address";
import { useToday } from "../data/desk";
import { sayDay } from "../words/time";
import { clearing, Commands, type ItemCommand } from "./commands";
import { DayDialog } from "./day-dialog";

const ASKING = { plannedOn: "Plan it for a day", dueOn: "Give it a deadline" };

export function TaskCommands({ item }: { item: AgendaItem }) {
  const { id, kind, title, ref = "", on, dated, repeats } = item;
  const act = useAct();
  const today = useToday();
  const [asking, ask] = useState<keyof typeof ASKING>();
  const tomorrow = addDays(today, 1);

  const change = (patch: Patch, gesture: Gesture) => act("updateTask", { id, ...patch }, gesture);
  const plan = (day: Day) => () =>
    void change({ plannedOn: day }, { done: `${ref} is planned for ${sayDay(day, today)}` });
  const finish = () =>
    act("completeTask", { id }, clearing(item, `${ref} is done${repeats ? " for this time" : ""}`));
  // Moving a repeat's day would move its rhythm, so that is skipped instead.
  const putOff: ItemCommand | false =
    dated === "dueOn" && repeats
      ? kind === "todo" && [
          "Skip",
          () => act("skipOccurrence", { id }, clearing(item, `${ref} is skipped this time`)),
        ]
      : dated !== undefined &&
        on !== undefined &&
        on <= today && [
          "Tomorrow",
          () => change({ [dated]: tomorrow }, clearing(item, `${ref} moved to tomorrow`)),
        ];

  return (
    <>
      <Commands
        title={title}
        main={[putOff, kind === "todo" ? ["Done", finish] : ["Open", cardHref(ref)]]}
        more={[
          !(dated === "plannedOn" && on === today) && ["Plan for today", plan(today)],
          ["Plan for tomorrow", plan(tomorrow)],
          ["Plan for another day…", () => ask("plannedOn")],
          !repeats && [
            dated === "dueOn" ? "Change the deadline…" : "Give it a deadline…",
            () => ask("dueOn"),
          ],
          dated !== "dueOn" && [
            "Someday",
            () =>
              void change({ someday: true, plannedOn: null }, clearing(item, `${ref} is kept for someday`)),
          ],
        ]}
      />
      {asking && (
        <DayDialog
          title={ASKING[asking]}
          about={title}
          field={asking}
          day={dated === asking ? on : undefined}
          save={(day) => change({ [asking]: day }, { quiet: true, done: "Saved" })}
          onClose={() => ask(undefined)}
        />
      )}
    </>
  );
}

export function WaitCommands({ item }: { item: AgendaItem }) {
  const { id, title, ref = "", on } = item;
  const act = useAct();
  const today = useToday();
  const [asking, setAsking] = useState(false);
  const chased = () => ({
    chaseOn: addDays(today, CHASE_AFTER_DAYS),
    lastVerifiedAt: new Date().toISOString(),
  });
  return (
    <>
      <Commands
        title={title}
        main={[
          [
            "Stop waiting",
            () => act("moveTask", { id, to: "ready" }, clearing(item, `${ref} is ready again`)),
          ],
          [
            "Chased",
            () => act("updateTask", { id, wait: chased() }, clearing(item, `${ref} comes back in a week`)),
          ],
        ]}
        more={[["Chase on another day…", () => setAsking(true)]]}
      />
      {asking && (
        <DayDialog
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

import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import type { ReactNode } from "react";
import type { AgendaItem, WeekView } from "@/lib/contracts/views/agenda";
import type { CardName } from "@/lib/contracts/views/cards";
import { spellMinutes } from "@/lib/domain/agenda/clock";
import { monthDayOf, spellDay } from "@/lib/domain/agenda/days";
import { ItemTitle, keyOf } from "../agenda/item";
import type { Held, Slot } from "../board/drag";
import { Draggable } from "../board/draggable";
import { Kanban } from "../board/kanban";
import { useAct } from "../data/act";
import { useDomain, useMay, useToday } from "../data/desk";
import { placeOnDay } from "../data/optimistic";
import { useList } from "../data/queries";
import { ListEnd } from "../ui/page";
import { OnDay } from "../ui/time";
import { inWords } from "../words/labels";

const UNPLANNED = "unplanned";

/** A task can stand in a week more than once, so each place has an id of its own. */
type Placed = CardName & { item: AgendaItem };

export function Days({ week }: { week: WeekView }) {
  const act = useAct();
  const today = useToday();
  const isOver = week.to < today;
  const may = useMay("updateCase") && !week.frozenAt;
  const unplanned = useList("listAgenda", { view: "unplanned", domain: useDomain() }, { enabled: !isOver });
  const inWeek = new Set(
    week.days.flatMap(({ on, items }) => (on >= today ? items.map(({ id }) => id) : [])),
  );

  const plan = ({ card: { item, ref }, lane: from }: Held<Placed>, { lane }: Slot) => {
    const plannedOn = lane === UNPLANNED ? null : lane;
    if (lane === from || (plannedOn !== null && plannedOn < today)) return;
    const done = plannedOn ? `${ref} is planned for ${spellDay(plannedOn)}` : `${ref} has no planned day`;
    void act(
      "updateTask",
      { id: item.id, plannedOn },
      { done, optimistic: (client) => placeOnDay(client, item, plannedOn) },
    );
  };

  return (
    <Kanban<Placed> face={({ item }) => <DayFace item={item} />} onDrop={plan}>
      {(held) => (
        <>
          {!isOver && (
            <DayColumn
              id={UNPLANNED}
              title="Unplanned"
              items={unplanned.items.filter(({ id }) => !inWeek.has(id))}
              movable={may}
              holding={held !== undefined}
            >
              <ListEnd
                list={unplanned}
                empty={
                  <p className="px-1 text-xs text-muted">
                    To-dos without a day wait here. Drag one to a day.
                  </p>
                }
              />
            </DayColumn>
          )}
          {week.days.map(({ on, weekday, count, items }) => (
            <DayColumn
              key={on}
              id={on}
              title={`${inWords(weekday)} ${monthDayOf(on)}`}
              items={items}
              movable={may}
              holding={held !== undefined}
            >
              {count > items.length && (
                <p className="px-1 text-xs text-muted">And {count - items.length} more</p>
              )}
            </DayColumn>
          ))}
        </>
      )}
    </Kanban>
  );
}

interface ColumnProps {
  id: string;
  title: string;
  items: AgendaItem[];
  movable: boolean;
  holding: boolean;
  children: ReactNode;
}

function DayColumn({ id, title, items, movable, holding, children }: ColumnProps) {
  const today = useToday();
  const isPast = id !== UNPLANNED && id < today;
  const { setNodeRef, isOver } = useDroppable({
    id,
    data: {
      lane: id,
      after: null,
      words: isPast ? `${title}. That day has passed.` : `${title}.`,
    } satisfies Slot,
  });
  return (
    <section
      ref={id === today ? bringIntoView : undefined}
      aria-label={title}
      aria-current={id === today ? "date" : undefined}
      className={clsx(
        "flex min-h-64 min-w-44 flex-1 basis-0 flex-col rounded-xl border md:min-w-32",
        holding && !isPast ? "border-dashed border-accent/60" : id !== UNPLANNED && "border-transparent",
        holding && isPast && "opacity-50",
        isOver && !isPast ? "bg-accent/10" : id !== UNPLANNED && "bg-canvas",
      )}
    >
      <h3
        className={clsx(
          "flex h-9 shrink-0 items-center gap-1.5 px-2.5 font-medium",
          id === today ? "text-accent" : isPast && "text-muted",
        )}
      >
        {title}
        {id === today && <span className="text-xs font-normal">Today</span>}
      </h3>
      <div ref={setNodeRef} className="relative min-h-0 flex-1 space-y-1.5 overflow-y-auto px-1.5 pb-2">
        <ul className="space-y-1.5">
          {items.map((item) =>
            isPlannable(item) ? (
              <li key={keyOf(item)}>
                <Draggable
                  card={placed(item, id, isPast)}
                  lane={id}
                  after={undefined}
                  movable={movable}
                  className="px-2 py-1.5"
                >
                  <DayFace item={item} showsDay={id === UNPLANNED} />
                </Draggable>
              </li>
            ) : (
              <li
                key={keyOf(item)}
                className={clsx("rounded-lg px-2 py-1.5", item.kind === "appointment" && "bg-accent/10")}
              >
                <DayFace item={item} />
              </li>
            ),
          )}
        </ul>
        {children}
      </div>
    </section>
  );
}

/** On a phone, only two days fit. */
function bringIntoView(column: HTMLElement | null): void {
  const row = column?.parentElement;
  if (row && column.getBoundingClientRect().right > row.getBoundingClientRect().right)
    row.scrollLeft = column.offsetLeft - 12;
}

function isPlannable({ kind, done, projected, dated }: AgendaItem): boolean {
  return (kind === "todo" || kind === "task") && !done && !projected && dated !== "chaseOn";
}

/** The one that moves keeps the task's own id, so that focus follows it. */
function placed(item: AgendaItem, lane: string, isPast: boolean): Placed {
  const moves = lane === UNPLANNED || (item.dated === "plannedOn" && !isPast);
  return { id: moves ? item.id : keyOf(item), ref: item.ref ?? "", title: item.title, item };
}

function DayFace({ item, showsDay }: { item: AgendaItem; showsDay?: boolean }) {
  const { kind, detail, on, dated, done, repeats, livesIn, estimateMinutes } = item;
  const facts = [
    (dated !== "plannedOn" || livesIn) && detail,
    estimateMinutes && spellMinutes(estimateMinutes),
    repeats && kind !== "commitment" && "repeats",
    livesIn && kind !== "birthday" && "in the vault",
  ].filter(Boolean);
  return (
    <div className="text-xs">
      <div
        className={clsx(
          "line-clamp-4",
          (done ?? item.projected ?? kind === "commitment") && "text-muted",
          done && "line-through",
        )}
      >
        <ItemTitle item={item} />
      </div>
      <p className="wrap-anywhere text-muted">
        {showsDay && dated === "dueOn" && on ? (
          <>
            Due <OnDay day={on} />
          </>
        ) : (
          facts.join(" · ")
        )}
      </p>
    </div>
  );
}

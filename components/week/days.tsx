import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import type { ReactNode } from "react";
import type { AgendaItem, WeekView } from "@/lib/contracts/views/agenda";
import type { CardName } from "@/lib/contracts/views/cards";
import { formatMinutes } from "@/lib/domain/agenda/time-of-day";
import { getDayOfMonth, formatFullDate } from "@/lib/domain/agenda/days";
import { AgendaItemTitle, getAgendaItemKey } from "../agenda/item";
import { isOpenOccurrence, OccurrenceMenu } from "../agenda/occurrence-menu";
import type { DraggedCard, DropTarget } from "../board/drag";
import { DraggableCard } from "../board/draggable";
import { Kanban } from "../board/kanban";
import { useApiMutation } from "../data/use-api-mutation";
import { useDomain, useCan, useToday } from "../data/session";
import { setCachedPlannedDay } from "../data/optimistic";
import { usePagedList } from "../data/queries";
import { ListFooter } from "../ui/page";
import { RelativeDay } from "../ui/time";
import { humaniseName } from "../labels/labels";

const UNPLANNED_COLUMN_ID = "unplanned";

/** A draggable card in the week view. A task can appear on more than one day, so each appearance has its own id. */
type DayCard = CardName & { item: AgendaItem };

export function WeekDayColumns({ week }: { week: WeekView }) {
  const act = useApiMutation();
  const today = useToday();
  const isOver = week.to < today;
  const may = useCan("updateCase") && !week.frozenAt;
  const unplanned = usePagedList(
    "listAgenda",
    { view: "unplanned", domain: useDomain() },
    { enabled: !isOver },
  );
  const inWeek = new Set(
    week.days.flatMap(({ on, items }) => (on >= today ? items.map(({ id }) => id) : [])),
  );

  const plan = ({ card: { item, ref }, lane: from }: DraggedCard<DayCard>, { lane }: DropTarget) => {
    const plannedOn = lane === UNPLANNED_COLUMN_ID ? null : lane;
    if (lane === from || (plannedOn !== null && plannedOn < today)) return;
    const done = plannedOn
      ? `${ref} is planned for ${formatFullDate(plannedOn)}`
      : `${ref} has no planned day`;
    void act(
      "updateTask",
      { id: item.id, plannedOn },
      { done, optimistic: (client) => setCachedPlannedDay(client, item, plannedOn) },
    );
  };

  return (
    <Kanban<DayCard> renderCard={({ item }) => <DayCardContent item={item} />} onDrop={plan}>
      {(dragged) => (
        <>
          {!isOver && (
            <DayColumn
              id={UNPLANNED_COLUMN_ID}
              title="Unplanned"
              items={unplanned.items.filter(({ id }) => !inWeek.has(id))}
              movable={may}
              holding={dragged !== undefined}
            >
              <ListFooter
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
              title={`${humaniseName(weekday)} ${getDayOfMonth(on)}`}
              items={items}
              movable={may}
              holding={dragged !== undefined}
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
  const isPast = id !== UNPLANNED_COLUMN_ID && id < today;
  const { setNodeRef, isOver } = useDroppable({
    id,
    data: {
      lane: id,
      after: null,
      announcement: isPast ? `${title}. That day has passed.` : `${title}.`,
    } satisfies DropTarget,
  });
  return (
    <section
      ref={id === today ? scrollColumnIntoView : undefined}
      aria-label={title}
      aria-current={id === today ? "date" : undefined}
      className={clsx(
        "flex min-h-64 min-w-44 flex-1 basis-0 flex-col rounded-xl border md:min-w-32",
        holding && !isPast
          ? "border-dashed border-accent/60"
          : id !== UNPLANNED_COLUMN_ID && "border-transparent",
        holding && isPast && "opacity-50",
        isOver && !isPast ? "bg-accent/10" : id !== UNPLANNED_COLUMN_ID && "bg-canvas",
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
          {items.map((item) => {
            const hasMenu = movable && id !== UNPLANNED_COLUMN_ID && isOpenOccurrence(item);
            const padding = clsx("px-2 py-1.5", hasMenu && "[&_p]:pe-5");
            return (
              <li key={getAgendaItemKey(item)} className="relative">
                {isPlannable(item) ? (
                  <DraggableCard
                    card={toDayCard(item, id, isPast)}
                    lane={id}
                    after={undefined}
                    movable={movable}
                    className={padding}
                  >
                    <DayCardContent item={item} showsDay={id === UNPLANNED_COLUMN_ID} />
                  </DraggableCard>
                ) : (
                  <div className={clsx("rounded-lg", padding, item.kind === "appointment" && "bg-accent/10")}>
                    <DayCardContent item={item} />
                  </div>
                )}
                {/* The menu is outside the card, so that a press in its dialog does not start a drag. */}
                {hasMenu && (
                  <div className="absolute end-1 bottom-0.5 flex">
                    <OccurrenceMenu item={item} />
                  </div>
                )}
              </li>
            );
          })}
        </ul>
        {children}
      </div>
    </section>
  );
}

/** Scrolls the week sideways to show a day's column if it is off screen, as on a phone, where only two days fit. */
function scrollColumnIntoView(column: HTMLElement | null): void {
  const row = column?.parentElement;
  if (row && column.getBoundingClientRect().right > row.getBoundingClientRect().right)
    row.scrollLeft = column.offsetLeft - 12;
}

function isPlannable({ kind, done, projected, dated }: AgendaItem): boolean {
  return (kind === "todo" || kind === "task") && !done && !projected && dated !== "chaseOn";
}

/**
 * Builds the draggable card for an agenda item. The appearance that moves when the task is planned keeps the
 * task's id, so that the focus follows it.
 */
function toDayCard(item: AgendaItem, lane: string, isPast: boolean): DayCard {
  const moves = lane === UNPLANNED_COLUMN_ID || (item.dated === "plannedOn" && !isPast);
  return { id: moves ? item.id : getAgendaItemKey(item), ref: item.ref ?? "", title: item.title, item };
}

function DayCardContent({ item, showsDay }: { item: AgendaItem; showsDay?: boolean }) {
  const { kind, detail, on, dueAt, dated, done, repeats, livesIn, estimateMinutes } = item;
  const facts = [
    [(dated !== "plannedOn" || livesIn) && detail, dueAt].filter(Boolean).join(" "),
    estimateMinutes && formatMinutes(estimateMinutes),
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
        <AgendaItemTitle item={item} />
      </div>
      <p className="wrap-anywhere text-muted">
        {showsDay && dated === "dueOn" && on ? (
          <>
            Due <RelativeDay day={on} time={dueAt} />
          </>
        ) : (
          facts.join(" · ")
        )}
      </p>
    </div>
  );
}

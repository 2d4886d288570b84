import type { CardView } from "@/lib/contracts/views/cards";
import { formatRepeat } from "@/lib/domain/agenda/repeat";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { formatPropertyLines } from "@/lib/domain/notes/properties";
import type { SearchResultItem } from "@/lib/domain/search/results";
import { getCardById } from "../cards/find";
import { viewCase } from "../cases/case-view";
import { contextForActor, type ReadContext } from "../context";
import { createRestrictedNameTest } from "../intake/model/restricted";
import { listKnownEntities } from "../intake/planner-context";
import { viewTask } from "../tasks/task-view";
import { redactNote } from "../vault/redact-note";

/** Returns a context that sees what the caller sees, except for anything restricted. */
export function withoutRestricted(ctx: ReadContext): ReadContext {
  const visibility = ctx.actor.visibility.map((chain) => [
    ...chain,
    { maxSensitivity: "private" as const, targets: {} },
  ]);
  // The id changes too, because whoever wrote a link to a hidden note is otherwise still shown that note's name.
  return contextForActor(ctx, { ...ctx.actor, id: "model", visibility });
}

/** Returns a test of whether a text names a restricted person or note, as one that is itself open can do. */
export function createRestrictedTextTest(ctx: ReadContext): (text: string) => boolean {
  const seeingAll = contextForActor(ctx, SYSTEM_ACTOR);
  return createRestrictedNameTest(seeingAll, listKnownEntities(seeingAll));
}

/** Returns the whole text of a note or card as this reader may see it, or undefined if they may not. */
export function readSourceText(
  ctx: ReadContext,
  { path, id = "", title }: SearchResultItem,
): string | undefined {
  if (path === undefined) {
    const card = getCardById(ctx.db, id);
    if (!maySeeCard(ctx.actor, card)) return undefined;
    return describeCard("lane" in card ? viewCase(ctx, card) : viewTask(ctx, card));
  }
  const note = ctx.vault?.read(path);
  if (!note) return undefined;
  const { properties, body } = redactNote(ctx, note);
  return [title, ...formatPropertyLines(properties), body].join("\n");
}

function describeCard(card: CardView): string {
  const details =
    "lane" in card
      ? [
          `Lane: ${card.lane}`,
          card.dueOn && `Due: ${card.dueOn}`,
          ...card.tasks.map(
            ({ ref, title, status, dueOn }) =>
              `Task ${ref}: ${title} (${status}${dueOn ? `, due ${dueOn}` : ""})`,
          ),
          ...card.lists.flatMap(({ heading, lines }) =>
            lines.map(({ text, done }) => `${heading}: ${text}${done ? " (ticked off)" : ""}`),
          ),
        ]
      : [
          `Status: ${card.status}`,
          card.case && `Case: ${card.case.ref} ${card.case.title}`,
          card.dueOn && `Due: ${card.dueOn} ${card.dueAt ?? ""}`,
          card.plannedOn && `Planned for: ${card.plannedOn}`,
          card.repeat && `Repeats: ${formatRepeat(card.repeat)}`,
          card.completedOn && `Done on: ${card.completedOn}`,
          card.lastDoneOn && `Last done on: ${card.lastDoneOn}`,
          card.wait && `Waiting on: ${card.wait.on}, to be chased on ${card.wait.chaseOn}`,
        ];
  const comments = card.comments.map(
    ({ author, createdAt, text }) => `${author.name}, ${createdAt}: ${text}`,
  );
  return [`${card.ref} ${card.title}`, ...details, card.summary, ...comments].filter(Boolean).join("\n");
}

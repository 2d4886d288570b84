import { and, eq, inArray, not, sql } from "drizzle-orm";
import { cachedSelect, ROWID, selectAll } from "@/db/queries";
import { cases, WHERE_LINE_NOT_REMOVED, listLines } from "@/db/schema";
import type { ListView } from "@/lib/contracts/views/cards";
import { throwNotFound, throwRefusal } from "@/lib/domain/decision";
import type { EventPayload } from "@/lib/domain/history/event";
import { refuseUndo } from "@/lib/domain/history/undo";
import { formatCount } from "@/lib/domain/text";
import { distinct, keysOf, pick } from "@/lib/domain/values";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { type AgendaQuery, type AgendaSection, toSection } from "../agenda/section";
import { findCase } from "../cards/find";
import type { CommandHandler, QueryHandler, ReadContext, WriteContext } from "../context";
import { failField } from "../fail";
import { diffFields, recordEvent } from "../history/record";
import { newId } from "../ids";
import { paginateArray } from "../paging";
import { listLineRows } from "../tables";
import { viewCardName } from "../views";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";

type ListLine = typeof listLines.$inferSelect;

interface LineChange {
  id: string;
  before: Partial<ListLine>;
  after: Partial<ListLine>;
}

const MAX_LINES_PER_CASE = 2000;

const listLinesQuery = cachedSelect(
  listLines,
  and(WHERE_LINE_NOT_REMOVED, eq(listLines.caseId, sql.placeholder("caseId"))),
  ROWID,
);

/** Returns a case's checklists, grouped by heading, in the order in which they were created. */
export function getCaseLists({ db }: Pick<ReadContext, "db">, caseId: string): ListView[] {
  const lines = listLinesQuery(db).all({ caseId });
  return distinct(lines.map(({ heading }) => heading)).map((heading) => ({
    heading,
    lines: lines.filter((line) => line.heading === heading).map((line) => pick(line, ["id", "text", "done"])),
  }));
}

export const listLists: QueryHandler<"listLists"> = (ctx, { caseId, domain, ...paging }) => {
  const cards = caseId
    ? [findCase(ctx, caseId)]
    : casesWithLists(ctx, visibilityFilterFor(ctx.actor, domain));
  return paginateArray(listsOfCases(ctx, cards), paging);
};

export function listsWithTickedLinesSection({ ctx, focus }: AgendaQuery): AgendaSection {
  const items = listsOfCases(ctx, casesWithLists(ctx, focus)).flatMap(({ heading, lines, case: card }) => {
    const ticked = lines.filter(({ done }) => done).length;
    if (ticked === 0) return [];
    const detail = `${formatCount(ticked, "ticked line")} in ${card.title}`;
    const id = `${card.id}:${heading}`;
    return { kind: "list", id, title: heading, detail, ref: card.ref, caseId: card.id } as const;
  });
  return toSection(items);
}

export const updateLists: CommandHandler<"updateLists"> = {
  run(tx, { id: named, heading: typed, add, lines, clearTicked }) {
    const { id: caseId } = findCase(tx, named);
    const present = listLinesQuery(tx.db).all({ caseId });
    const heading =
      present.find((line) => line.heading.toLowerCase() === typed?.toLowerCase())?.heading ?? typed;
    if (present.length + add.length > MAX_LINES_PER_CASE && add.length > 0)
      failField(
        "add",
        `A case's lists hold ${formatCount(MAX_LINES_PER_CASE, "line")} at most.`,
        "Clear the ticked ones first.",
      );

    const edited = lines.map(({ id, ...patch }) => {
      const line = listLineRows.find(tx.db, id);
      return changeLine(tx, line?.caseId === caseId ? line : throwNotFound("line", id), patch);
    });
    const ticked = clearTicked
      ? listLinesQuery(tx.db)
          .all({ caseId })
          .filter((line) => line.done && line.heading === (heading ?? line.heading))
      : [];
    const cleared = ticked.map((line) => changeLine(tx, line, { removed: true }));
    const added = add.map((text): LineChange => {
      const after = {
        heading: heading ?? failField("heading", "Say which list the lines are for."),
        text,
        removed: false,
      };
      const id = newId("line", tx.now);
      listLineRows.insert(tx.db, { id, caseId, done: false, ...after });
      return { id, before: { removed: true }, after };
    });

    const changes = [...edited, ...cleared, ...added].filter(({ after }) => keysOf(after).length > 0);
    if (changes.length > 0) recordEvent(tx, caseId, "list.changed", { data: { changes } });
    return { lists: getCaseLists(tx, caseId) };
  },
};

export function undoListChange(tx: WriteContext, caseId: string, { data }: EventPayload, undoes: string) {
  const changes = ((data?.changes ?? []) as LineChange[]).toReversed().map(({ id, before, after }) => {
    const line = listLineRows.get(tx.db, id);
    if (diffFields(line, after)) throwRefusal(refuseUndo("its list has changed since"));
    return changeLine(tx, line, before);
  });
  recordEvent(tx, findCase(tx, caseId).id, "change.undone", { data: { undoes, changes } });
}

function changeLine({ db }: WriteContext, line: ListLine, patch: Partial<ListLine>): LineChange {
  const change = diffFields(line, patch);
  if (change) listLineRows.update(db, line.id, change.after);
  return { id: line.id, before: {}, after: {}, ...change };
}

export function casesWithLists({ db }: ReadContext, focus: VisibilityFilter) {
  const withLines = db.select({ id: listLines.caseId }).from(listLines).where(WHERE_LINE_NOT_REMOVED);
  const open = and(inArray(cases.id, withLines), not(inArray(cases.lane, ENDED_LANES)));
  return selectAll(db, cases, and(open, whereVisible(cases, focus)), cases.title);
}

function listsOfCases(ctx: ReadContext, cards: Case[]) {
  return cards.flatMap((card) =>
    getCaseLists(ctx, card.id).map((list) => ({ ...list, case: viewCardName(card) })),
  );
}

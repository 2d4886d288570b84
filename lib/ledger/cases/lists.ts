import { and, asc, eq, not, sql } from "drizzle-orm";
import { prepared, ROWID } from "@/db/rows";
import { cases, KEPT_LINE, listLines } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import type { ListView } from "@/lib/contracts/views/cards";
import { fail, notFound, refuseField } from "@/lib/domain/decision";
import type { Payload } from "@/lib/domain/history/event";
import { cannotUndo } from "@/lib/domain/history/undo";
import { counted } from "@/lib/domain/text";
import { changesTo, distinct, keysOf, pick } from "@/lib/domain/values";
import { caseRef } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { type Scope, type Section, sectionOf } from "../agenda/section";
import { findCase } from "../cards/find";
import type { Command, Query, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { pageOfAll } from "../paging";
import { listLineRows } from "../tables";
import { type Focus, focusOf, visible } from "../visibility";

type Line = typeof listLines.$inferSelect;

interface LineChange {
  id: string;
  before: Partial<Line>;
  after: Partial<Line>;
}

const MOST_LINES = 2000;

const linesOf = prepared((db) =>
  db
    .select()
    .from(listLines)
    .where(and(KEPT_LINE, eq(listLines.caseId, sql.placeholder("caseId"))))
    .orderBy(asc(ROWID))
    .prepare(),
);

/** In the order in which they were begun. */
export function listsOf({ db }: Pick<Reading, "db">, caseId: string): ListView[] {
  const lines = linesOf(db).all({ caseId });
  return distinct(lines.map(({ heading }) => heading)).map((heading) => ({
    heading,
    lines: lines.filter((line) => line.heading === heading).map((line) => pick(line, ["id", "text", "done"])),
  }));
}

export const listLists: Query<"listLists"> = (ctx, { caseId, domain, ...paging }) =>
  pageOfAll(
    listsIn(ctx, caseId ? [findCase(ctx, caseId)] : casesWithLists(ctx, focusOf(ctx.actor, domain))),
    paging,
  );

export function tickedLists({ ctx, focus }: Scope): Section {
  const items = listsIn(ctx, casesWithLists(ctx, focus)).flatMap(
    ({ heading, lines, case: card }): AgendaItem[] => {
      const ticked = lines.filter(({ done }) => done).length;
      const detail = `${counted(ticked, "ticked line")} in ${card.title}`;
      return ticked > 0
        ? [
            {
              kind: "list",
              id: `${card.id}:${heading}`,
              title: heading,
              detail,
              ref: card.ref,
              caseId: card.id,
            },
          ]
        : [];
    },
  );
  return sectionOf(items);
}

export const updateLists: Command<"updateLists"> = {
  run(tx, { id: named, heading: typed, add, lines, clearTicked }) {
    const { id: caseId } = findCase(tx, named);
    const present = linesOf(tx.db).all({ caseId });
    const heading =
      present.find((line) => line.heading.toLowerCase() === typed?.toLowerCase())?.heading ?? typed;
    if (present.length + add.length > MOST_LINES && add.length > 0)
      fail(
        refuseField(
          "add",
          `A case's lists hold ${counted(MOST_LINES, "line")} at most.`,
          "Clear the ticked ones first.",
        ),
      );

    const edited = lines.map(({ id, ...patch }) => {
      const line = listLineRows.findBy(tx.db, "id", id);
      return changeLine(tx, line?.caseId === caseId ? line : notFound("line", id), patch);
    });
    const ticked = clearTicked
      ? linesOf(tx.db)
          .all({ caseId })
          .filter((line) => line.done && line.heading === (heading ?? line.heading))
      : [];
    const cleared = ticked.map((line) => changeLine(tx, line, { removed: true }));
    const added = add.map((text): LineChange => {
      const after = {
        heading: heading ?? fail(refuseField("heading", "Say which list the lines are for.")),
        text,
        removed: false,
      };
      const id = newId("line", tx.now);
      listLineRows.insert(tx.db, { id, caseId, done: false, ...after });
      return { id, before: { removed: true }, after };
    });

    const changes = [...edited, ...cleared, ...added].filter(({ after }) => keysOf(after).length > 0);
    if (changes.length > 0) record(tx, caseId, "list.changed", { data: { changes } });
    return { lists: listsOf(tx, caseId) };
  },
};

export function restoreLines(tx: Writing, caseId: string, { data }: Payload, undoes: string): void {
  const changes = (data?.changes as LineChange[]).toReversed().map(({ id, before, after }) => {
    const line = listLineRows.get(tx.db, id);
    if (keysOf(changesTo(line, after)).length > 0) fail(cannotUndo("its list has changed since"));
    return changeLine(tx, line, before);
  });
  record(tx, findCase(tx, caseId).id, "change.undone", { data: { undoes, changes } });
}

function changeLine({ db }: Writing, line: Line, patch: Partial<Line>): LineChange {
  const after = changesTo(line, patch);
  if (keysOf(after).length > 0) listLineRows.update(db, line.id, after);
  return { id: line.id, before: pick(line, keysOf(after)), after };
}

function casesWithLists({ db }: Reading, focus: Focus): Case[] {
  const hasLines = sql`${cases.id} in (select case_id from ${listLines} where ${KEPT_LINE})`;
  return db
    .select()
    .from(cases)
    .where(and(hasLines, not(isOneOf(sql`+lane`, ENDED_LANES)), visible(cases, focus)))
    .orderBy(sql`+${cases.title}`)
    .all();
}

function listsIn(ctx: Reading, cards: Case[]) {
  return cards.flatMap((card) =>
    listsOf(ctx, card.id).map((list) => ({
      ...list,
      case: { id: card.id, ref: caseRef(card), title: card.title },
    })),
  );
}

import type { Day } from "@/lib/domain/agenda/time";
import { readDate } from "@/lib/domain/importing/dates";
import { type ImportRecord, importRecord, type SourceReading } from "@/lib/domain/importing/record";
import { folded, quoted } from "@/lib/domain/importing/words";
import type { Priority } from "@/lib/domain/work/card";
import type { Sheet } from "./csv-sheet";
import { paced } from "./pace";
import { dayOrDoubt, type ReadOptions } from "./source";

/** Its 4 is what a task has when nobody chose. */
const PRIORITY_OF = new Map<number, Priority>([
  [1, "P0"],
  [2, "P1"],
  [3, "P2"],
]);

export function isTodoist({ header }: Sheet): boolean {
  return ["type", "content", "indent"].every((name) => header.map(folded).includes(name));
}

/** A row is a task, a section for the tasks below it, or a comment on the task above. */
export async function readTodoist(sheet: Sheet, into: SourceReading, options: ReadOptions): Promise<void> {
  const names = sheet.header.map(folded);
  const above: string[] = [];
  let section = "";
  await paced(sheet.rows, ({ source, cells }) => {
    const cell = (name: string) => cells[names.indexOf(name)] ?? "";
    const skip = (reason: string) => into.skipped.push({ source, reason });
    const [type, last] = [folded(cell("type")), into.records.at(-1)];
    if (type === "section") {
      section = cell("content");
      skip("It is a section. Its name is kept on its tasks.");
    } else if (type === "note" && last) {
      last.comments.push({ author: cell("author") || null, text: cell("content") });
      skip("It is a comment, and is kept on its task.");
    } else if (type === "task" || type === "") {
      const record = taskOf(source, cell, options);
      above.splice(Math.max(0, parseInt(folded(cell("indent"))) - 1 || 0));
      record.facts.push(["Section", section], ["Part of", above.at(-1) ?? ""]);
      above.push(record.title);
      into.records.push(record);
    } else skip("It is not a task.");
  });
}

function taskOf(source: string, cell: (name: string) => string, options: ReadOptions): ImportRecord {
  const words = cell("content").split(" ");
  const labels = words.splice(Math.max(1, words.findLastIndex((word) => !/^@\S+$/.test(word)) + 1));
  const repeats = /^(every!?|daily|weekly|monthly|yearly)(\s|$)/i.test(cell("date"));
  const doubts: string[] = [];
  const date = repeats ? null : dayOf(cell("date"), doubts, options);
  const deadline = dayOf(cell("deadline"), doubts, options);
  return importRecord({
    source,
    title: words.join(" "),
    body: cell("description"),
    priority: PRIORITY_OF.get(parseInt(folded(cell("priority")))) ?? null,
    // Beside a deadline, the date is when it is to be worked on.
    dueOn: deadline ?? date,
    plannedOn: deadline ? date : null,
    repeat: repeats ? cell("date").replace(/^every!(.*)/i, "every$1 after done") : null,
    tags: labels.map((label) => label.slice(1)),
    facts: [
      ["Assignee", cell("responsible")],
      ["Duration", cell("duration") && `${cell("duration")} ${cell("duration unit")}`],
    ],
    doubts,
  });
}

/** Todoist leaves out the year that it is. */
function dayOf(written: string, doubts: string[], options: ReadOptions): Day | null {
  const bare = written.replace(/ (at )?\d\d?:\d\d( ?[ap]m)?$/i, "");
  const thisYear = readDate(written, options.dateOrder)
    ? undefined
    : readDate(`${bare} ${options.today.slice(0, 4)}`);
  if (thisYear) doubts.push(`${quoted(written)} names no year, and was taken as ${thisYear.day}.`);
  return thisYear?.day ?? dayOrDoubt(written, doubts, options);
}

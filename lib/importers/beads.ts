import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { readDate, timeOf } from "@/lib/domain/importing/dates";
import { type ImportRecord, importRecord, type SourceReading } from "@/lib/domain/importing/record";
import { arrivalOf, criteriaIn, folded, priorityOf, statusFact } from "@/lib/domain/importing/words";
import { textsOf } from "@/lib/domain/notes/properties";
import { type Fields, isFields, jsonLines } from "./json-lines";
import { paced } from "./pace";
import { dayOrDoubt, type ReadOptions, refusePath, textOfFile } from "./source";

const HINT = "Give the issues.jsonl in a project's .beads folder, or the output of `bd export`.";

const SECTIONS = { design: "Design", acceptance_criteria: "Acceptance criteria", notes: "Notes" };
const FACTS = {
  issue_type: "Type",
  assignee: "Assignee",
  external_ref: "Reference",
  defer_until: "Deferred until",
  close_reason: "Closed because",
};

export async function readBeads(place: string, options: ReadOptions): Promise<SourceReading> {
  const file = statSync(place).isDirectory() ? exportIn(place) : place;
  const skipped: SourceReading["skipped"] = [];
  const issues = new Map<string, { issue: Fields; source: string }>();
  let objects = 0;

  await paced(jsonLines(textOfFile(file)), ({ at, value: issue }) => {
    if (!isFields(issue)) {
      skipped.push({ source: at, reason: "It is not a whole JSON object.", broken: true });
      return;
    }
    objects++;
    const source = text(issue.id) || at;
    const rival = issues.get(source);
    if (rival) skipped.push({ source, reason: "The file has a later version of this issue." });
    // A merge can leave two versions of an issue, in either order.
    if (!rival || updated(issue) >= updated(rival.issue)) issues.set(source, { issue, source });
  });
  if (objects === 0 && skipped.length > 0) refusePath(`${file} is damaged, or is not JSON Lines.`, HINT);

  const records: ImportRecord[] = [];
  await paced(issues.values(), ({ issue, source }) => {
    const reason = whyNot(issue);
    if (reason) skipped.push({ source, reason });
    else records.push(recordOf(issue, source, options));
  });
  return { records, skipped };
}

function exportIn(folder: string): string {
  const files = ["issues.jsonl", ".beads/issues.jsonl"].map((name) => path.join(folder, name));
  return files.find((file) => existsSync(file)) ?? refusePath(`${folder} holds no issues.jsonl.`, HINT);
}

function text(value: unknown): string {
  return textsOf(value).join("\n");
}

function objectsIn(value: unknown): Fields[] {
  return [value].flat().filter(isFields);
}

function updated(issue: Fields): string {
  return timeOf(readDate(text(issue.updated_at))) ?? "";
}

function whyNot(issue: Fields): string | undefined {
  const type = folded(text(issue._type));
  if (type === "memory") return "It is a memory, not an issue.";
  if (type !== "" && type !== "issue") return "It is not an issue.";
  return folded(text(issue.status)) === "tombstone" ? "It was deleted in beads (a tombstone)." : undefined;
}

function recordOf(issue: Fields, source: string, options: ReadOptions): ImportRecord {
  const edges = objectsIn(issue.dependencies)
    .map((edge) => ({ type: folded(text(edge.type)) || "blocks", to: text(edge.depends_on_id) }))
    .filter(({ to }) => to !== "");
  const ends = (type: string) => edges.filter((edge) => edge.type === type).map(({ to }) => to);
  const sections = Object.entries(SECTIONS).map(
    ([key, heading]) => text(issue[key]) && `## ${heading}\n\n${text(issue[key])}`,
  );
  const doubts: string[] = [];
  return importRecord({
    source,
    id: text(issue.id) || null,
    title: text(issue.title),
    body: [text(issue.description), ...sections].filter(Boolean).join("\n\n"),
    status: arrivalOf(text(issue.status)),
    priority: priorityOf(text(issue.priority)),
    dueOn: dayOrDoubt(text(issue.due_at), doubts, options),
    created: timeOf(readDate(text(issue.created_at))),
    finished: timeOf(readDate(text(issue.closed_at))),
    tags: textsOf(issue.labels),
    criteria: criteriaIn(text(issue.acceptance_criteria)),
    dependsOn: ends("blocks"),
    parent: ends("parent child")[0] ?? null,
    facts: [
      ...statusFact(text(issue.status)),
      ...Object.entries(FACTS).map(([key, name]): [string, string] => [name, text(issue[key])]),
      ...edges
        .filter(({ type }) => type !== "blocks" && type !== "parent child")
        .map(({ type, to }): [string, string] => [`Link (${type})`, to]),
    ],
    comments: objectsIn(issue.comments).map((comment) => ({
      author: text(comment.author) || null,
      text: text(comment.text ?? comment.body),
    })),
    doubts,
  });
}

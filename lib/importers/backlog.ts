import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { refusalIn } from "@/lib/domain/decision";
import { readDate, timeOf } from "@/lib/domain/importing/dates";
import {
  type Arrival,
  hasEnded,
  type ImportRecord,
  importRecord,
  type SourceReading,
} from "@/lib/domain/importing/record";
import { arrivalOf, criteriaIn, isBlank, priorityOf, statusFact } from "@/lib/domain/importing/words";
import { textsOf } from "@/lib/domain/notes/properties";
import { splitFrontmatter } from "@/vault-adapter/parse/frontmatter";
import { type Fields, isFields } from "./json-lines";
import { paced } from "./pace";
import { dayOrDoubt, type ReadOptions, refusePath, textOfFile } from "./source";

/** What each folder makes of a task whose own status has not ended it. Live tasks come first, and so keep their ids. */
const FOLDERS: [folder: string, status?: Arrival][] = [
  ["tasks"],
  ["completed", "closed"],
  ["drafts", "draft"],
  ["archive/tasks", "cancelled"],
  ["archive/drafts", "cancelled"],
];

const FACTS = { type: "Type", assignee: "Assignee", milestone: "Milestone", references: "References" };

export async function readBacklog(place: string, options: ReadOptions): Promise<SourceReading> {
  const root = rootOf(place);
  const files = FOLDERS.flatMap(([folder, status]) =>
    (existsSync(path.join(root, folder)) ? readdirSync(path.join(root, folder), { recursive: true }) : [])
      .map(String)
      .filter((name) => /\.md$/i.test(name) && !/(^|\/)\./.test(name))
      .sort(new Intl.Collator("en", { numeric: true }).compare)
      .map((name) => ({ source: `${folder}/${name}`, status })),
  );

  const reading: SourceReading = { records: [], skipped: [] };
  await paced(files, ({ source, status }) => {
    const task = taskIn(path.join(root, source));
    if ("reason" in task) reading.skipped.push({ source, ...task });
    else reading.records.push({ ...recordOf(task, source, status, options), place: root });
  });
  return reading;
}

function rootOf(place: string): string {
  const isRoot = (root: string) => FOLDERS.some(([folder]) => existsSync(path.join(root, folder)));
  return (
    [path.join(place, "backlog"), path.join(place, ".backlog"), place].find(isRoot) ??
    refusePath(
      `${place} is not a Backlog.md folder.`,
      'Give the folder that holds "tasks", "completed" or "drafts".',
    )
  );
}

/** Or else the reason why it is none. */
function taskIn(file: string): { fields: Fields; body: string } | { reason: string; broken: boolean } {
  let text: string;
  try {
    text = textOfFile(file).trimStart();
  } catch (error) {
    return { reason: refusalIn(error)?.detail.replace(file, "It") ?? "It could not be read.", broken: true };
  }
  const { yaml, body } = splitFrontmatter(text);
  if (yaml === undefined)
    return text.startsWith("---")
      ? { reason: "Its properties never end.", broken: true }
      : { reason: "It has no properties.", broken: false };
  const fields = parsed(yaml) ?? parsed(withValuesQuoted(yaml));
  return fields ? { fields, body } : { reason: "Its properties are not YAML.", broken: true };
}

/** Every value stays text, so that task 1.10 does not become 1.1. */
function parsed(yaml: string): Fields | undefined {
  try {
    const value = load(yaml, { schema: FAILSAFE_SCHEMA, json: true });
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** People and older versions write `assignee: @name` and `title: CLI: setup`, which YAML forbids. */
function withValuesQuoted(yaml: string): string {
  const quote = (_: string, lead: string, value: string) => lead + JSON.stringify(value.trim());
  return yaml
    .replace(/^(title: +)(\[.*\] *\S.*)$/m, quote)
    .replace(/^(\w+: +| *- +)([^\s"'[{|>].*)$/gm, quote)
    .replace(/^\w+: +\[.*$/gm, (line) => line.replace(/([[,] *)(@[^,\]]*)/g, quote));
}

/** `BACK-007`, `task-7` and `7` are one task, since a project can change its prefix. Drafts are numbered apart. */
function idOf(written: string): string {
  const [, prefix = "", number] = /^(?:([a-z][\w-]*)-)?(\d+(?:\.\d+)*)$/.exec(written.toLowerCase()) ?? [];
  if (number === undefined) return written.toLowerCase();
  return `${prefix === "draft" ? "draft" : "task"}-${number.replace(/\b0+(?=\d)/g, "")}`;
}

function recordOf(
  { fields, body }: { fields: Fields; body: string },
  source: string,
  byFolder: Arrival | undefined,
  options: ReadOptions,
): ImportRecord {
  const all = (key: string) => textsOf(fields[key]).filter((value) => !isBlank(value) && value !== "~");
  const one = (key: string) => all(key)[0] ?? "";
  const [, namedId = "", namedTitle = ""] = /^(\S+) - (.*)\.md$/i.exec(path.basename(source)) ?? [];
  const id = one("id") || namedId;
  const own = arrivalOf(one("status"));
  const doubts: string[] = [];
  return importRecord({
    source,
    id: id ? idOf(id) : null,
    title: textsOf(fields.title)[0] ?? namedTitle.replaceAll("-", " "),
    body: body.replace(/^<!-- [A-Z_:]+:(BEGIN|END) -->\n?/gm, ""),
    status: hasEnded(own) ? own : (byFolder ?? own),
    priority: priorityOf(one("priority")),
    dueOn: dayOrDoubt(one("due_date"), doubts, options),
    created: timeOf(readDate(one("created_date"))),
    // Backlog.md does not note when a task was finished. Its last change is the nearest thing.
    finished: timeOf(readDate(one("completed_date") || one("updated_date"))),
    tags: all("labels"),
    criteria: criteriaIn(/^#+ *Acceptance Criteria.*\n([^]*?)(?=^##? |(?![^]))/im.exec(body)?.[1] ?? ""),
    dependsOn: all("dependencies").flatMap((ids) => ids.split(/, */).map(idOf)),
    parent: all("parent_task_id").map(idOf)[0] ?? null,
    facts: [
      ...statusFact(one("status")),
      ...Object.entries(FACTS).map(([key, name]): [string, string] => [name, all(key).join(", ")]),
    ],
    doubts,
  });
}

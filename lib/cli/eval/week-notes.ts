import { stringify } from "yaml";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { DEFAULT_SETTINGS } from "@/lib/domain/settings";
import { noteNameFromPath, parseNotePath } from "@/lib/domain/work/note-ref";

/** A row of a week's table of notes. */
export interface WeekNote {
  path: string;
  name: string;
  properties: { type?: string; email?: string; aliases?: string[]; [name: string]: unknown };
  about: string[];
  links: string[];
  now: string[];
}

const TYPE_BY_FOLDER: Record<string, string> = { People: "person", Projects: "project", Areas: "area" };
const SENTENCE_END = /(?<!\b(?:Dr|Mr|Mrs|Ms|Prof|St))\.(?:\s+|$)/;
const LINKS = /(?:^|[;,]\s*)links (?:to )?([^;]+)/i;

export function parseNoteRow(row: string, earlier: WeekNote[]): WeekNote {
  const [, name, holds] = /^\|([^|]+)\|([^|]*)\|$/.exec(row)?.map((cell) => cell.trim()) ?? [];
  if (!name || holds === undefined)
    throw new Error("A row has two cells: | People/Ida Moss | what it holds |");
  const path = unwrapOrThrow(parseNotePath(`${name}.md`));
  if (earlier.some((note) => note.path === path)) throw new Error(`${name} is in the table twice.`);

  const [head = "", ...now] = holds.split(/\bNow:\s*/);
  const sentences = head.split(SENTENCE_END);
  const note: WeekNote = {
    path,
    name: noteNameFromPath(path),
    properties: { type: TYPE_BY_FOLDER[path.split("/")[0] ?? ""] },
    about: [],
    links: sentences.flatMap((sentence) => LINKS.exec(sentence)?.[1]?.split(/,? and |, /) ?? []),
    now: now.flatMap((text) => text.split(SENTENCE_END)).filter(Boolean),
  };
  for (const part of sentences.flatMap((sentence) => sentence.replace(LINKS, "").split(/[;,](?:\s+|$)/)))
    if (part.trim()) addPart(note, part.trim());
  return note;
}

function addPart({ properties, about }: WeekNote, part: string): void {
  const [, aliases] = /^alias(?:es)? (.+)/i.exec(part) ?? [];
  const [, birthday] = /^birthday ([\d-]+)$/i.exec(part) ?? [];
  if (aliases) properties.aliases = [...(properties.aliases ?? []), ...aliases.split(/ and | or /)];
  else if (birthday) properties.birthday = birthday;
  else if (/^\S+@\S+$/.test(part) && !properties.email) properties.email = part.toLowerCase();
  else if (DEFAULT_SETTINGS.domains.includes(part)) properties.domain = part;
  else if (SENSITIVITIES.some((level) => level === part)) properties.sensitivity = part;
  else about.push(part);
}

/** Finds the note that a whole name, an alias or a person's first name stands for. */
export function findWeekNote(notes: WeekNote[], name: string): WeekNote | undefined {
  const isName = (other = "") => other.toLowerCase() === name.trim().toLowerCase();
  const exact = notes.filter((note) => [note.name, ...(note.properties.aliases ?? [])].some(isName));
  const byFirstName = notes.filter(
    (note) => note.properties.type === "person" && isName(note.name.split(" ")[0]),
  );
  const [found, other] = exact.length > 0 ? exact : byFirstName;
  if (found && other)
    throw new Error(`"${name}" could be ${found.name} or ${other.name}. Give the whole name.`);
  return found;
}

export function writeNoteText({ properties, about, links, now }: WeekNote, notes: WeekNote[]): string {
  const linked = links.map((name) => {
    const note = findWeekNote(notes, name);
    if (!note) throw new Error(`It links "${name}", which is not in the table.`);
    return `[[${note.name}]]`;
  });
  const paragraphs = [
    about.length > 0 && `${about.join(", ")}.`,
    linked.length > 0 && `With ${linked.join(", ")}.`,
    now.length > 0 && ["## Now", ...now.map((line) => `- ${line}`)].join("\n"),
  ];
  return `---\n${stringify(properties)}---\n${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

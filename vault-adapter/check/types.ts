import * as z from "zod";
import { isDay } from "@/lib/domain/agenda/time";
import type { CardLinksToCheck, VaultCheckRule, VaultCheckFinding } from "@/lib/domain/notes/finding";
import { isVaultSystemFile, NOTE_TYPES_FOLDER } from "@/lib/domain/notes/layout";
import { propertyToStrings, collectNestedStrings, getNoteType } from "@/lib/domain/notes/properties";
import { isInFolder } from "@/lib/domain/notes/resolve";
import { isOpenTaskLine } from "@/lib/domain/notes/task-line";
import { parseTaskNote } from "@/lib/domain/notes/task-note";
import { keysOf } from "@/lib/domain/values";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { NoteMetadata } from "../index/schema";
import type { VaultCheckContext } from "./check";

// Checks notes against the vault's type definitions, whose format is described in docs/vault.md.

const oneOrMore = z
  .union([z.string(), z.number(), z.boolean(), z.array(z.union([z.string(), z.number(), z.boolean()]))])
  .transform(propertyToStrings);

const VALUE_CHECK_BY_KIND = {
  text: (value: unknown) => typeof value !== "object",
  number: (value: unknown) => typeof value === "number",
  checkbox: (value: unknown) => typeof value === "boolean",
  list: (value: unknown) => Array.isArray(value),
  date: (value: unknown) => typeof value === "string" && isDay(value.replace(/[T ]\d\d:\d\d.*$/, "")),
  link: (value: unknown) => typeof value === "string" && /^\[\[.+\]\]$/.test(value),
};

const fieldSchema = z.strictObject({
  kind: z.enum(keysOf(VALUE_CHECK_BY_KIND)).optional(),
  values: oneOrMore.optional(),
  required: z.boolean().optional(),
  required_when: z.record(z.string(), oneOrMore).optional(),
});

const definitionSchema = z.object({
  folder: oneOrMore.nullish(),
  naming: z.enum(["dated", "free"]).nullish(),
  linked: z.boolean().nullish(),
  fields: z.record(z.string(), fieldSchema.nullable()).nullish(),
});
type Definition = z.infer<typeof definitionSchema>;

/**
 * Checks each note against the definition of its type. Notes without a type, and vaults without definitions, always
 * pass.
 */
export function checkNoteTypes({ links }: CardLinksToCheck, vault: VaultCheckContext): VaultCheckFinding[] {
  const notes = [...vault.notes.values()];
  const findings: VaultCheckFinding[] = [];
  const types = new Map<string, Definition>();
  for (const note of notes.filter(({ path }) => isInFolder(path, NOTE_TYPES_FOLDER))) {
    const [name] = propertyToStrings(note.properties.defines);
    const parsed = definitionSchema.safeParse(note.properties);
    if (name === undefined) continue;
    types.set(name.toLowerCase(), parsed.data ?? {});
    for (const { path, message } of parsed.error?.issues ?? [])
      findings.push(
        createFinding(
          note,
          "bad_value",
          String(path[0]),
          `This definition is not used: at "${path.join(".")}", ${message}.`,
        ),
      );
  }
  if (types.size === 0) return findings;

  const linked = new Set([
    ...links.map(({ path }) => path),
    ...notes.flatMap(({ path, links }) =>
      links.map(({ target }) => vault.candidates(target, path)[0]).filter((to) => to !== path),
    ),
  ]);
  for (const note of notes) {
    const name = getNoteType(note.properties);
    if (name === undefined || note.isTemplate || isVaultSystemFile(note.path)) continue;
    const type = types.get(name);
    if (type)
      findings.push(
        ...checkFolderNameAndLinks(note, name, type, linked.has(note.path)),
        ...checkFields(note, type),
        ...checkTaskNote(note),
      );
    else
      findings.push(
        createFinding(
          note,
          "unknown_type",
          "type",
          `"${name}" is not one of ${[...types.keys()].sort().join(", ")}.`,
        ),
      );
  }
  return findings;
}

function checkFolderNameAndLinks(
  note: NoteMetadata,
  name: string,
  { folder, naming, linked }: Definition,
  isLinked: boolean,
): VaultCheckFinding[] {
  const astray = folder && !folder.some((allowed) => isInFolder(note.path, allowed.replace(/\/$/, "")));
  return [
    astray &&
      createFinding(
        note,
        "wrong_folder",
        "type",
        `Notes of the type ${name} belong in ${folder.join(" or ")}.`,
      ),
    naming === "dated" &&
      !isDay(noteNameFromPath(note.path).slice(0, 10)) &&
      createFinding(note, "undated_name", "", "Its name should start with a date, such as 2027-03-31."),
    linked && !isLinked && createFinding(note, "orphan", "", "No note or card links to it."),
  ].flatMap((finding) => finding || []);
}

function checkFields(note: NoteMetadata, { fields }: Definition): VaultCheckFinding[] {
  const holds = (name: string, values: string[]) =>
    propertyToStrings(note.properties[name]).some((value) => isAmong(values, value));
  return Object.entries(fields ?? {}).flatMap(([name, rule]) => {
    const { kind, values, required, required_when: when } = rule ?? {};
    const value = note.properties[name];
    if (collectNestedStrings(value).length === 0) {
      const conditions = Object.entries(when ?? {});
      const because = conditions
        .map(([other, among]) => ` when ${other} is ${among.join(" or ")}`)
        .join(" and");
      const needed =
        required === true ||
        (conditions.length > 0 && conditions.every(([other, among]) => holds(other, among)));
      return needed
        ? [createFinding(note, "missing_property", name, `It needs "${name}"${required ? "" : because}.`)]
        : [];
    }
    if (kind && !VALUE_CHECK_BY_KIND[kind](value))
      return [createFinding(note, "bad_value", name, `"${name}" should be a ${kind}.`)];
    const stray = values && collectNestedStrings(value).find((text) => !isAmong(values, text));
    return stray
      ? [
          createFinding(
            note,
            "bad_value",
            name,
            `"${name}" is "${stray}", and should be one of ${values.join(", ")}.`,
          ),
        ]
      : [];
  });
}

function checkTaskNote({ path, properties, taskLines }: NoteMetadata): VaultCheckFinding[] {
  const task = parseTaskNote(properties);
  const open = taskLines.find(isOpenTaskLine);
  if (!open || !task || !["done", "completed"].includes(task.status)) return [];
  return [
    {
      rule: "task_mismatch",
      path,
      line: open.line,
      detail: `The task is ${task.status}, but "${open.text}" is not ticked.`,
    },
  ];
}

function isAmong(values: string[], value: string): boolean {
  return values.some((allowed) => allowed.toLowerCase() === value.toLowerCase());
}

function createFinding(
  { path, propertyLines }: NoteMetadata,
  rule: VaultCheckRule,
  property: string,
  detail: string,
): VaultCheckFinding {
  return { rule, path, line: propertyLines[property] ?? 1, detail };
}

import * as z from "zod";
import { isDay } from "@/lib/domain/agenda/time";
import type { CardLinksToCheck, VaultCheckRule } from "@/lib/domain/notes/finding";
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

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const oneOrMore = z.union([...scalar.options, z.array(scalar)]).transform(propertyToStrings);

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
export function checkNoteTypes({ links }: CardLinksToCheck, vault: VaultCheckContext): void {
  const notes = [...vault.notes.values()];
  const types = new Map<string, Definition>();
  for (const note of notes.filter(({ path }) => isInFolder(path, NOTE_TYPES_FOLDER))) {
    const [name] = propertyToStrings(note.properties.defines);
    const parsed = definitionSchema.safeParse(note.properties);
    if (name === undefined) continue;
    types.set(name.toLowerCase(), parsed.data ?? {});
    for (const { path, message } of parsed.error?.issues ?? []) {
      const detail = `This definition is not used: at "${path.join(".")}", ${message}.`;
      vault.report("bad_value", note.path, note.propertyLines[String(path[0])], detail);
    }
  }
  if (types.size === 0) return;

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
    const report = (rule: VaultCheckRule, detail: string, line?: number) =>
      vault.report(rule, note.path, line, detail);
    if (!type) {
      report(
        "unknown_type",
        `"${name}" is not one of ${[...types.keys()].sort().join(", ")}.`,
        note.propertyLines.type,
      );
      continue;
    }
    if (type.folder?.every((folder) => !isInFolder(note.path, folder.replace(/\/$/, ""))))
      report(
        "wrong_folder",
        `Notes of the type ${name} belong in ${type.folder.join(" or ")}.`,
        note.propertyLines.type,
      );
    if (type.naming === "dated" && !isDay(noteNameFromPath(note.path).slice(0, 10)))
      report("undated_name", "Its name should start with a date, such as 2027-03-31.");
    if (type.linked && !linked.has(note.path)) report("orphan", "No note or card links to it.");
    for (const [field, rules] of Object.entries(type.fields ?? {}))
      checkField(note, field, rules ?? {}, vault);
    checkTaskNote(note, vault);
  }
}

function checkField(
  note: NoteMetadata,
  name: string,
  rules: z.infer<typeof fieldSchema>,
  vault: VaultCheckContext,
): void {
  const report = (rule: VaultCheckRule, detail: string) =>
    vault.report(rule, note.path, note.propertyLines[name], detail);
  const { kind, values, required, required_when: when = {} } = rules;
  const texts = collectNestedStrings(note.properties[name]);
  if (texts.length === 0) {
    const conditions = Object.entries(when);
    const applies = conditions.every(([other, among]) =>
      propertyToStrings(note.properties[other]).some((value) => isAmong(among, value)),
    );
    const because = conditions
      .map(([other, among]) => `when ${other} is ${among.join(" or ")}`)
      .join(" and ");
    if (required) report("missing_property", `It needs "${name}".`);
    else if (because && applies) report("missing_property", `It needs "${name}" ${because}.`);
  } else if (kind && !VALUE_CHECK_BY_KIND[kind](note.properties[name])) {
    report("bad_value", `"${name}" should be a ${kind}.`);
  } else {
    const stray = values && texts.find((text) => !isAmong(values, text));
    if (stray) report("bad_value", `"${name}" is "${stray}", and should be one of ${values.join(", ")}.`);
  }
}

function checkTaskNote({ path, properties, taskLines }: NoteMetadata, vault: VaultCheckContext): void {
  const status = parseTaskNote(properties)?.status;
  const open = taskLines.find(isOpenTaskLine);
  if (open && (status === "done" || status === "completed"))
    vault.report(
      "task_mismatch",
      path,
      open.line,
      `The task is ${status}, but "${open.text}" is not ticked.`,
    );
}

function isAmong(values: string[], value: string): boolean {
  return values.some((allowed) => allowed.toLowerCase() === value.toLowerCase());
}

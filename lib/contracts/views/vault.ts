import * as z from "zod";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { NOTE_WRITE_ACTIONS, NOTE_WRITE_STATES } from "@/lib/domain/notes/edit";
import { VAULT_CHECK_RULES } from "@/lib/domain/notes/finding";
import { VAULT_FOLDER_ROLES } from "@/lib/domain/notes/layout";
import { TASK_LINE_STATUSES } from "@/lib/domain/notes/task-line";
import { PRIORITIES } from "@/lib/domain/work/card";
import { cardName } from "./cards";
import { who } from "./people";

export const vaultView = z.object({
  state: z.enum(["ready", "indexing", "unavailable", "none"]),
  notes: z.int(),
  problems: z.int().describe("Files and folders that could not be read whole. The check names them."),
  progress: z.object({ done: z.int(), total: z.int() }).nullable(),
  watched: z
    .boolean()
    .describe("False where the disk reports no changes, and is scanned every few seconds instead."),
  folders: z.record(z.enum(VAULT_FOLDER_ROLES), z.string()).nullable(),
});
export type VaultView = z.infer<typeof vaultView>;

const noteName = z.object({ path: z.string(), title: z.string() });
export const noteRow = noteName.extend({ modifiedAt: z.string() });

const day = z.string().nullable();

export const taskLineView = z.object({
  line: z.int().describe("Counted from 1 at the top of the file."),
  symbol: z.string(),
  status: z.enum(TASK_LINE_STATUSES),
  text: z.string(),
  dueOn: day,
  plannedOn: day,
  startOn: day,
  doneOn: day,
  repeat: z.string().nullable(),
  priority: z.enum(PRIORITIES).nullable(),
  trackedBy: z.string().nullable().describe("The ref of the task that tracks it."),
});
export type TaskLineView = z.infer<typeof taskLineView>;

export const noteView = noteRow.extend({
  properties: z.record(z.string(), z.unknown()),
  tags: z.array(z.string()),
  sensitivity: z.enum(SENSITIVITIES),
  headings: z.array(z.object({ level: z.int(), text: z.string() })),
  links: z.array(z.object({ target: z.string(), resolved: z.string().nullable() })),
  backlinks: z
    .array(noteName.extend({ snippet: z.string() }))
    .describe("Up to 200, the most recently changed first."),
  backlinkCount: z.int(),
  taskLines: z.array(taskLineView),
  task: z
    .object({
      status: z.string(),
      open: z.boolean(),
      dueOn: day,
      plannedOn: day,
      waitingOn: z.string().nullable(),
      chaseOn: day,
    })
    .nullable()
    .describe("For a note whose type is task."),
  body: z.string(),
  bodyLine: z.int().describe("The line of the file at which the body starts."),
  problem: z.string().nullable().describe("Why some or all of the note could not be read."),
  partial: z.boolean().describe("The vault is being indexed, so links and backlinks may be incomplete."),
  work: z
    .array(cardName.extend({ state: z.string(), open: z.boolean() }))
    .describe("Up to 200 cards, open ones first."),
  obsidianUrl: z.string(),
});
export type NoteView = z.infer<typeof noteView>;

export const searchResult = z.object({
  kind: z.enum(["note", "case", "task"]),
  path: z.string().optional(),
  id: z.string().optional(),
  ref: z.string().optional(),
  state: z.string().optional(),
  title: z.string(),
  snippet: z.string(),
});
export type SearchResult = z.infer<typeof searchResult>;

export const noteFindingView = z.object({
  rule: z.enum(VAULT_CHECK_RULES),
  severity: z.enum(["error", "warning"]),
  path: z.string(),
  line: z.int(),
  detail: z.string(),
});

export const noteWriteView = z.object({
  id: z.string(),
  action: z.enum(NOTE_WRITE_ACTIONS),
  path: z.string(),
  state: z.enum(NOTE_WRITE_STATES),
  detail: z.string().nullable(),
  createdBy: who,
  createdAt: z.string(),
});
export type NoteWriteView = z.infer<typeof noteWriteView>;

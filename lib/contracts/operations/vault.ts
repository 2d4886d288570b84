import { z } from "zod";
import { CHECK_RULES, type CheckRule } from "@/lib/domain/notes/finding";
import { filled, line, name, nothing, oneOrMore, page, paging, text, vaultFile, vaultPath } from "../fields";
import { LIMITS } from "../limits";
import { EVERY_ROLE, operation, OWNER_ONLY } from "../operation";
import { taskView } from "../views/cards";
import { noteFindingView, noteRow, noteView, searchResult, vaultView } from "../views/vault";

const read = { method: "GET", roles: EVERY_ROLE } as const;
const typed = text(LIMITS.line).default("");
const partial = z
  .boolean()
  .describe("The vault is being indexed or is unavailable, so notes may be missing or out of date.");

export const getVault = operation({
  ...read,
  description: "Whether there is a vault, how many notes it holds, and how far indexing has come.",
  path: "/vault",
  input: nothing,
  output: vaultView,
});

export const makeVault = operation({
  description: "Add the usual folders and type definitions to a folder, and use it as the vault.",
  method: "POST",
  path: "/vault",
  creates: true,
  roles: OWNER_ONLY,
  input: z.strictObject({ vaultPath: line }),
  output: z.object({ vaultPath: z.string(), made: z.array(z.string()) }),
});

export const search = operation({
  ...read,
  description: "Search cards and notes together, titles and aliases first.",
  path: "/search",
  input: z.strictObject({
    q: typed,
    kind: oneOrMore(["note", "case", "task"]).optional(),
    domain: name.optional(),
    ...paging,
  }),
  output: page(searchResult).extend({ partial }),
});

export const listNotes = operation({
  ...read,
  description: "List notes whose path or alias holds every word of q; without q, the latest changed first.",
  path: "/vault/notes",
  input: z.strictObject({ q: typed, ...paging }),
  output: page(noteRow).extend({ partial }),
});

export const getNote = operation({
  ...read,
  description: "Read a note, with its links, backlinks and cards.",
  path: "/notes",
  input: z.strictObject({
    path: vaultPath,
    heading: line.optional().describe("Gives only that part as the body."),
  }),
  output: noteView,
});

export const getNotePresence = operation({
  ...read,
  description: "Whether a linked note is there, without reading it.",
  path: "/vault/presence",
  input: z.strictObject({ path: vaultPath }),
  output: z.object({
    state: z.enum(["present", "missing", "unavailable"]),
    obsidianUrl: z.string().nullable(),
  }),
});

export const resolveLink = operation({
  ...read,
  description: "Find the file that a link's target means, as written in the note `from`.",
  path: "/vault/link-target",
  input: z.strictObject({ target: line, from: vaultPath.optional() }),
  output: z.object({ path: z.string().nullable() }),
});

export const getAttachment = operation({
  ...read,
  description: "Fetch a file of the vault that is not a note.",
  path: "/attachments",
  input: z.strictObject({ path: vaultFile }),
  output: z.file(),
});

export const checkVault = operation({
  description: "Check the vault's links, properties and types, and its agreement with the cards.",
  method: "GET",
  path: "/vault/findings",
  roles: OWNER_ONLY,
  input: z.strictObject({
    rule: oneOrMore(CHECK_RULES as [CheckRule, ...CheckRule[]]).optional(),
    ...paging,
  }),
  output: page(noteFindingView).extend({
    notes: z.int(),
    counts: z.partialRecord(z.enum(CHECK_RULES), z.int()),
  }),
});

export const trackLine = operation({
  description: "Make an unverified draft from a checkbox line. The note is not touched.",
  method: "POST",
  path: "/vault/tracked-lines",
  creates: true,
  roles: ["worker", "operator"],
  input: z.strictObject({
    path: vaultPath,
    line: z.int().min(1),
    text: filled().optional().describe("The line's text as you read it, in case the note has changed since."),
    domain: name.optional(),
  }),
  output: taskView,
});

import type { Parsed } from "@/lib/contracts/operations";
import { fail, refuse, refuseField } from "@/lib/domain/decision";
import { safeName } from "@/lib/domain/notes/edit";
import { folderOf } from "@/lib/domain/notes/resolve";
import { keysOf } from "@/lib/domain/values";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Command, Reading } from "../context";
import { noteWriteRows } from "../tables";
import { caseUrlsOf } from "./cards-of-note";
import { availableVault } from "./find";
import { type AskedEdit, queueWrite, type Staged, stageWrite, viewWrite } from "./note-writes";

type Request = Parsed<"writeNote">;

/** The fields that each action takes. */
const FIELDS: Record<Request["action"], string[]> = {
  create: ["path", "title", "folder", "text", "properties", "on"],
  log: ["path", "text", "on"],
  now: ["path", "text"],
  cases: ["path"],
};

export const writeNote: Command<"writeNote", Staged> = {
  inspect(ctx, { action, ...asked }) {
    const stray = keysOf(asked).find((field) => !FIELDS[action].includes(field));
    if (stray)
      fail(
        refuseField(
          stray,
          `"${stray}" has no use in the action ${action}.`,
          `It takes: ${FIELDS[action].join(", ")}.`,
        ),
      );
    const path = pathOfWrite(ctx, { action, ...asked });
    if (action === "create") return stageWrite(ctx, path, newNote(asked));
    if (action === "cases") return stageWrite(ctx, path, { action, urls: caseUrlsOf(ctx, path) });
    const text = asked.text || fail(refuseField("text", "There is no text to write."));
    return stageWrite(
      ctx,
      path,
      action === "now" ? { action, text } : { action, text, on: asked.on ?? ctx.today },
    );
  },
  run(tx, _, staged) {
    queueWrite(tx, staged);
    return viewWrite(tx, noteWriteRows.get(tx.db, staged.id));
  },
  finish(ctx, { id }) {
    const write = viewWrite(ctx, noteWriteRows.get(ctx.db, id));
    if (write.state === "failed")
      fail(
        refuseField(
          "path",
          write.detail ?? "The note could not be written.",
          "Nothing in the vault changed.",
        ),
      );
    if (write.state !== "pending") return write;
    const hint = `Do not send it again: it will be made once the vault is back. GET /note-writes/${id} tells when.`;
    return fail(
      refuse("request_pending", "The write is queued, and has not been made yet.", hint, { facts: { id } }),
    );
  },
};

export function pathOfWrite(ctx: Reading, { action, path, title, folder, on }: Request): string {
  if (action !== "create") return path ?? fail(refuseField("path", "Say which note."));
  if (path && (title ?? folder)) fail(refuseField("path", "Give either a path, or a title with a folder."));
  const { drafts, inbox } = availableVault(ctx).folders(ctx.settings.vaultFolders);
  const name = title ?? noteName(path ?? fail(refuseField("title", "A new note needs a title or a path.")));
  const within = path
    ? folderOf(path)
    : (folder ?? (["owner", "operator"].includes(ctx.actor.role) ? inbox : drafts));
  return `${within && `${within}/`}${safeName(on && !name.startsWith(on) ? `${on} ${name}` : name)}.md`;
}

function newNote({ text = "", properties = {} }: Omit<Request, "action">): AskedEdit {
  if (keysOf(properties).some((name) => name.toLowerCase() === "cases"))
    fail(
      refuseField(
        "properties.cases",
        'Docket keeps "cases" itself.',
        "Link the case to the note, then use the action cases.",
      ),
    );
  return { action: "create", text, properties };
}

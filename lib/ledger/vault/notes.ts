import { z } from "zod";
import { LIMITS } from "@/lib/contracts/limits";
import { noteView } from "@/lib/contracts/views/vault";
import { fail, notFound, refuse } from "@/lib/domain/decision";
import type { Note } from "@/lib/domain/notes/note";
import { textAt } from "@/lib/domain/notes/sections";
import { taskNoteOf } from "@/lib/domain/notes/task-note";
import { taskRef } from "@/lib/domain/work/card";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Query } from "../context";
import { readCursor, writeCursor } from "../paging";
import { project } from "../views";
import { cardsLinkedTo, tasksTracking } from "./cards-of-note";
import { availableVault, findNote, isPartial } from "./find";

export const listNotes: Query<"listNotes"> = ({ vault }, { q, limit, cursor }) => {
  const offset = readCursor(cursor, z.int().min(0)) ?? 0;
  const { items = [], total = 0 } = vault?.named(q, { limit, offset }) ?? {};
  return {
    items: items.map((note) => ({ ...note, title: noteName(note.path) })),
    total,
    nextCursor: offset + limit < total ? writeCursor(offset + limit) : null,
    partial: isPartial(vault),
  };
};

export const getNotePresence: Query<"getNotePresence"> = ({ vault }, { path }) => {
  if (vault?.read(path)) return { state: "present", obsidianUrl: vault.obsidianUrl(path) };
  return { state: vault?.isAvailable() ? "missing" : "unavailable", obsidianUrl: null };
};

export const resolveLink: Query<"resolveLink"> = (ctx, { target, from = "" }) => ({
  path: availableVault(ctx).resolve(target, from) ?? null,
});

export const getAttachment: Query<"getAttachment"> = async (ctx, { path }) => {
  const file = await availableVault(ctx).attachment(path);
  return file ?? notFound("attachment", path);
};

export const getNote: Query<"getNote"> = (ctx, { path, heading }) => {
  const vault = availableVault(ctx);
  const note = findNote(ctx, path);
  const resolved = new Map(
    [...new Set(note.links.map(({ target }) => target))].map((target) => [
      target,
      vault.resolve(target, path),
    ]),
  );
  const backlinks = vault.backlinks(path, LIMITS.page);
  const tracking = tasksTracking(ctx, path);
  return project(noteView, {
    ...note,
    ...(heading !== undefined && partOf(note, heading)),
    title: noteName(path),
    headings: note.headings.map(({ level, text }) => ({ level, text })),
    links: note.links.map(({ target }) => ({ target, resolved: resolved.get(target) ?? null })),
    backlinks: backlinks.items.map((source) => ({ ...source, title: noteName(source.path) })),
    backlinkCount: backlinks.total,
    taskLines: note.taskLines.map((line) => {
      const task = tracking.get(line.text);
      return { ...line, trackedBy: task ? taskRef(task) : null };
    }),
    task: taskNoteOf(note.properties),
    problem: note.problem?.detail ?? null,
    partial: isPartial(vault),
    work: cardsLinkedTo(ctx, path),
    obsidianUrl: vault.obsidianUrl(path),
  });
};

function partOf(note: Note, heading: string): Pick<Note, "body" | "bodyLine"> {
  const body = textAt(note, heading);
  if (body !== undefined)
    return {
      body,
      bodyLine: note.bodyLine + note.body.slice(0, note.body.indexOf(body)).split("\n").length - 1,
    };
  const headings = note.headings.slice(0, 30).map(({ text }) => text);
  return fail(
    refuse(
      "not_found",
      `The note has no heading "${heading}".`,
      headings.length > 0 ? `It has: ${headings.join("; ")}.` : "Read it whole.",
    ),
  );
}

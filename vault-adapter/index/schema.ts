import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import type { Note } from "@/lib/domain/notes/note";
import { fold } from "@/lib/domain/search/terms";
import { FULL_TEXT_SCHEMA } from "@/lib/search/full-text";

/** The index is thrown away whenever this text changes. Raise the number when parsing changes. */
export const INDEX_SCHEMA = `
  -- 1
  create table files (
    id integer primary key,
    path text not null unique,
    name text not null, -- nameKey
    is_note integer not null,
    stamp integer not null,
    identity text,
    digest text,
    sensitivity integer not null,
    modified_at text,
    labels text, -- the folded path and aliases, a line each
    problem text,
    is_entity integer not null,
    key text not null -- the path as folder rules compare it
  ) strict;
  create index files_name on files (name);
  create index files_identity on files (identity);
  create index files_digest on files (digest);
  create index files_recent on files (modified_at) where is_note;
  create index files_labels on files (labels) where is_note;
  create index files_hidden on files (sensitivity) where sensitivity > 0;
  create index files_entities on files (id) where is_entity;
  create index files_troubled on files (id) where problem is not null;
  -- Not kept by a trigger, which would have FTS5 write out its buffer at every note.
  create table tally (notes integer not null) strict;
  insert into tally values (0);
  create table contents (id integer primary key, facts text not null, body text not null) strict;
  -- Links by nameKey, and tags with their #. Links are resolved when read, so a new file rewrites no rows.
  create table mentions (name text, source integer, target text, primary key (name, source, target)) strict, without rowid;
  -- Open lines and task notes that have a day, and birthdays.
  create table dated (kind text, field text, day text, source integer, line integer, text text, primary key (kind, field, day, source, line)) strict, without rowid;
  create index dated_source on dated (source);

  create table root (identity text) strict;
  ${FULL_TEXT_SCHEMA}`;

/** What `contents.facts` holds, as JSON. */
export type Facts = Omit<Note, "body">;

export function rankOf(sensitivity: Sensitivity): number {
  return SENSITIVITIES.indexOf(sensitivity);
}

export function tagKey(tag: string): string {
  return `#${fold(tag)}`;
}

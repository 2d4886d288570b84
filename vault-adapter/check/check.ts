import Sqlite, { type Database } from "better-sqlite3";
import type { CardLinksToCheck, VaultCheckReport, VaultCheckFinding } from "@/lib/domain/notes/finding";
import { findLinkCandidates, fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { type NoteMetadata, VAULT_INDEX_SCHEMA } from "../index/schema";
import { updateVaultIndex } from "../index/update";
import type { VaultLocation } from "../paths";
import { checkCardNoteLinks } from "./cards";
import { checkNoteLinks } from "./links";
import { checkNoteTypes } from "./types";

/** The data about a vault that every check rule uses. */
export interface VaultCheckContext {
  notes: Map<string, NoteMetadata>;
  /** Returns the files that a link could refer to. The first is the one that the link opens. */
  candidates(target: string, source: string): string[];
  /** The folders and symbolic links that could not be entered. Links into them are not reported as broken. */
  unreadableFolders: string[];
}

/** Checks a vault without a server, by indexing it in memory. It writes nothing to disk. */
export async function checkUnindexedVault(
  place: VaultLocation,
  cards: CardLinksToCheck,
): Promise<VaultCheckReport> {
  const sqlite = new Sqlite(":memory:").exec(VAULT_INDEX_SCHEMA);
  await updateVaultIndex(sqlite, place, [""], { searchable: false });
  const report = checkIndexedVault(sqlite, cards);
  sqlite.close();
  return report;
}

export function checkIndexedVault(sqlite: Database, cards: CardLinksToCheck): VaultCheckReport {
  const notes = new Map<string, NoteMetadata>();
  for (const json of sqlite.prepare<[], string>("select facts from contents").pluck().iterate()) {
    const note = JSON.parse(json) as NoteMetadata;
    notes.set(note.path, note);
  }
  const files = sqlite
    .prepare<[], { path: string; name: string; problem: string | null }>(
      "select path, name, problem from files order by path",
    )
    .all();
  const namesakes = new Map<string, string[]>();
  for (const { path, name } of files) if (name) namesakes.set(name, [...(namesakes.get(name) ?? []), path]);
  const vault: VaultCheckContext = {
    notes,
    unreadableFolders: files.filter(({ name }) => name === "").map(({ path }) => path),
    candidates: (target, source) =>
      findLinkCandidates(target, source, namesakes.get(fileNameLookupKey(target)) ?? []),
  };

  const findings = [
    ...files.flatMap(({ path, problem }) => listFileProblems(path, problem, notes.get(path))),
    ...[...namesakes.values()].flatMap((paths) =>
      reportDuplicateNames(paths.filter((path) => notes.has(path))),
    ),
    ...[...notes.values()].flatMap((note) => checkNoteLinks(note, vault)),
    ...checkCardNoteLinks(cards, vault),
    ...checkNoteTypes(cards, vault),
  ];
  const order = (a: VaultCheckFinding, b: VaultCheckFinding) =>
    a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1;
  return { notes: notes.size, findings: findings.sort(order) };
}

function listFileProblems(
  path: string,
  problem: string | null,
  note: NoteMetadata | undefined,
): VaultCheckFinding[] {
  if (!note) return problem ? [{ rule: "unreadable", path, line: 1, detail: problem }] : [];
  return note.problem ? [{ ...note.problem, path }] : [];
}

function reportDuplicateNames([first, ...others]: string[]): VaultCheckFinding[] {
  return others.map((path) => ({
    rule: "duplicate_name",
    path,
    line: 1,
    detail: `"${first ?? ""}" has the same name.`,
  }));
}

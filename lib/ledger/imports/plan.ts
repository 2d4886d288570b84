import { digest } from "@/lib/auth/secrets";
import { LIMITS } from "@/lib/contracts/limits";
import type { Parsed } from "@/lib/contracts/operations";
import type { ImportReport } from "@/lib/contracts/views/imports";
import { must } from "@/lib/domain/decision";
import { marker, type Marks } from "@/lib/domain/importing/marks";
import { prerequisitesFirst } from "@/lib/domain/importing/order";
import type { ImportRecord, Remark, SourceReading } from "@/lib/domain/importing/record";
import { counted } from "@/lib/domain/text";
import { chooseDomain, taskRef } from "@/lib/domain/work/card";
import { paced } from "@/lib/importers/pace";
import { readSource } from "@/lib/importers/read";
import type { Reading } from "../context";
import { cardFor, type NewCard } from "./card";
import { cleanLine } from "./clean";
import { cardsOfNotes, type Known, taskMarked } from "./known";

export interface Planned extends NewCard {
  marks: Marks;
  /** The tasks that it depends on: by id if they are in the ledger already, and otherwise by mark. */
  needs: ({ id: string } | { mark: string })[];
}

export interface ImportPlan {
  place: string;
  domain: string;
  /** Each comes after those that it needs. */
  cards: Planned[];
  report: ImportReport;
}

interface Entry {
  record: ImportRecord;
  marks: Marks;
  known: Known | undefined;
}

/** Reads the source and works out every card, writing nothing. */
export async function planImport(ctx: Reading, asked: Parsed<"previewImport">): Promise<ImportPlan> {
  const { settings, today, vault } = ctx;
  const domain = must(chooseDomain(settings.domains, asked.domain));
  const { timeZone, linkTargets } = settings;
  const reading = await readSource(asked.kind, asked.path, { ...asked, timeZone, linkTargets, today, vault });
  const skipped: Remark[] = [...reading.skipped];
  const entries = await recognise(ctx, reading.records, marker(asked.kind, reading.place), skipped);

  // Where ids repeat, the first has the id.
  const byId = new Map(entries.toReversed().map((entry) => [entry.record.id, entry]));
  const needed = ({ record }: Entry) => record.dependsOn.flatMap((id) => byId.get(id) ?? []);
  const fresh = entries.filter(({ known }) => !known);
  const ordered = prerequisitesFirst(fresh, (entry) => needed(entry).filter(({ known }) => !known));

  const cards: Planned[] = [];
  const placed = new Set<Entry>();
  const report: Pick<ImportReport, "doubts" | "statuses" | "sample"> = {
    doubts: [],
    statuses: {},
    sample: [],
  };
  await paced(ordered, (entry) => {
    const { needs, record } = linksOf(entry.record, byId, placed);
    const card = cardFor(ctx, asked.kind, record);
    cards.push({ ...card, marks: entry.marks, needs });
    placed.add(entry);

    const source = cleanLine(record.source, LIMITS.line);
    const [{ title, priority, dueOn }, { status }] = [card.request, card.origin];
    report.doubts.push(...card.doubts.map((reason) => cleanRemark({ source, reason })));
    report.statuses[status] = (report.statuses[status] ?? 0) + 1;
    if (report.sample.length < LIMITS.page) report.sample.push({ source, title, status, priority, dueOn });
  });
  return {
    place: reading.place,
    domain,
    cards,
    report: {
      found: cards.length + skipped.length,
      imported: cards.length,
      skipped: skipped.map(cleanRemark),
      damage: damageTo(reading),
      ...report,
    },
  };
}

/** Says which records have a card already, and adds those and the unusable ones to `skipped`. */
async function recognise(
  { db }: Reading,
  records: ImportRecord[],
  marksOf: (record: ImportRecord) => Marks,
  skipped: Remark[],
): Promise<Entry[]> {
  const entries = new Map<string, Entry>();
  await paced(records, (record) => {
    const { source } = record;
    const { sure, loose } = marksOf(record);
    const marks = { sure: digest(sure), loose: digest(loose) };
    const twin = entries.get(marks.sure)?.record.source;
    if (!/[^\s\p{Cc}\p{Cf}]/u.test(record.title)) skipped.push({ source, reason: "It has no title." });
    else if (twin !== undefined) skipped.push({ source, reason: `It repeats ${twin}.` });
    else entries.set(marks.sure, { record, marks, known: taskMarked(db, marks.sure) });
  });

  // A card that one record is sure of cannot be another's.
  const taken = new Set([...entries.values()].map(({ known }) => known?.id));
  const inNote = cardsOfNotes(db);
  await paced(entries.values(), (entry) => {
    entry.known ??= [taskMarked(db, entry.marks.loose), ...inNote(entry.record.note)].find(
      (card) => card && !taken.has(card.id),
    );
    if (!entry.known) return;
    taken.add(entry.known.id);
    skipped.push({ source: entry.record.source, reason: `It is already here, as ${taskRef(entry.known)}.` });
  });
  return [...entries.values()];
}

/** A link that cannot be a dependency is kept in words. */
function linksOf(given: ImportRecord, byId: Map<string | null, Entry>, placed: Set<Entry>) {
  const record = { ...given, facts: [...given.facts], doubts: [...given.doubts] };
  const named = (id: string) => [id, byId.get(id)?.record.title].filter(Boolean).join(", ");
  if (record.parent) record.facts.push(["Part of", named(record.parent)]);

  const needs: Planned["needs"] = [];
  for (const id of new Set(record.dependsOn)) {
    const other = byId.get(id);
    if (!other) record.doubts.push(`It depends on ${id}, which is not among the records.`);
    else if (!other.known && !placed.has(other))
      record.doubts.push(`Its dependency on ${id} would make a cycle, and was left out.`);
    // One that was cancelled would hold it up for good.
    else if ((other.known ?? other.record).status === "cancelled" || needs.length === LIMITS.list)
      record.facts.push(["Depended on", named(id)]);
    else needs.push(other.known ? { id: other.known.id } : { mark: other.marks.sure });
  }
  return { needs, record };
}

function cleanRemark({ source, reason }: Remark): Remark {
  return { source: cleanLine(source, LIMITS.line), reason: cleanLine(reason, LIMITS.line) };
}

function damageTo({ skipped, place }: SourceReading & { place: string }): string | null {
  const [first, ...others] = skipped.filter(({ broken }) => broken);
  if (!first) return null;
  const more = others.length > 0 ? ` and in ${counted(others.length, "more place")}` : "";
  return cleanLine(
    `${place} is damaged at ${first.source.replace(/^.*, (?=row )/, "")}${more}. ${first.reason}`,
  );
}

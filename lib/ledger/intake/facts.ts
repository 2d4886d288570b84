import { findUniqueEntity } from "@/lib/domain/intake/planner/entity-index";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { StepOf } from "@/lib/domain/intake/steps";
import { checkMayWriteNote } from "@/lib/domain/notes/edit";
import { isInNow, learnFact, listNowFacts } from "@/lib/domain/notes/now";
import type { ReadContext } from "../context";
import { isHiddenNote } from "../vault/hidden-links";
import { readNow } from "../vault/now";
import { isTopicPath } from "../vault/topic-notes";

export type FactStep = StepOf<"record_fact">;

/** Returns every reason why a plan's facts cannot be recorded. Each fact sees the Now that those before it leave. */
export function listFactProblems(
  ctx: ReadContext,
  facts: FactStep[],
  entities: Entity[],
  shown?: ReadonlySet<string>,
) {
  const sections = new Map<string, string>();
  const findProblem = (fact: FactStep) => {
    const { note, person, now, replaces } = fact;
    if (!note && !person) return `The fact “${fact.log}” needs a "note", or a "person" who has none yet.`;
    const path = findNoteOfFact(fact, entities);
    if (path && shown && !shown.has(path)) return `You were shown no note for "${note ?? person ?? ""}".`;
    const problem = path && findNoteProblem(ctx, path, entities);
    if (problem) return problem;
    // While the vault is away its notes cannot be read. The write then removes only a line that it finds.
    if (!ctx.vault?.isAvailable()) return undefined;

    const name = path ?? person ?? "";
    const section = sections.get(name) ?? (path ? readNow(ctx, path) : "");
    sections.set(name, learnFact(section, fact).section);
    if (!replaces || isInNow(section, replaces) || (now && isInNow(section, now))) return undefined;
    const missing = `The Now of "${note ?? person ?? ""}" has no line “${replaces}” to replace.`;
    // A model has been shown the lines that it may see. The others can name something restricted.
    if (shown) return `${missing} Copy one of the Now lines that you were shown.`;
    const lines = listNowFacts(section)
      .slice(0, 30)
      .map((line) => `“${line}”`);
    return `${missing} It has ${lines.join(", ") || "no lines"}.`;
  };
  return facts.flatMap((fact) => {
    const problem = findProblem(fact);
    return problem ? { fact, problem } : [];
  });
}

/** Returns the path of a fact's note, or undefined if it is about somebody who has none. */
export function findNoteOfFact({ note, person, email }: FactStep, entities: Entity[]): string | undefined {
  return note ?? (person && findUniqueEntity(entities, { name: person, email })?.path);
}

function findNoteProblem(ctx: ReadContext, path: string, entities: Entity[]): string | undefined {
  const { vault, actor, settings } = ctx;
  const note = vault?.read(path);
  const isEntity = entities.some((entity) => entity.path === path);
  const isExpected = () =>
    vault?.isAvailable()
      ? isEntity && !isHiddenNote(ctx, path)
      : vault?.resolve(`/${path}`, "") !== undefined;
  if (!vault || !(note ?? isExpected())) return `There is no note "${path}".`;
  if (!isEntity && !isTopicPath(ctx, path))
    return `"${path}" is not the note of a person, a project or an area.`;
  const allowed = checkMayWriteNote(path, note, {
    actor,
    folders: vault.folders(settings.vaultFolders),
    entrusted: [],
  });
  return allowed.ok ? undefined : allowed.refusal.detail;
}

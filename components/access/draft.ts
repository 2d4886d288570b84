import type { Input } from "@/lib/contracts/operations";
import type { GrantView } from "@/lib/contracts/views/authority";
import type { CardName } from "@/lib/contracts/views/cards";
import type { Who } from "@/lib/contracts/views/people";
import { earliest } from "@/lib/domain/agenda/time";
import type { Risk } from "@/lib/domain/authority/effects";
import type { Sensitivity } from "@/lib/domain/authority/sensitivity";
import { parseRef } from "@/lib/domain/work/card";
import { commaList } from "../ui/fields";
import { sayAction } from "../words/action";
import type { Terms } from "../words/grant";
import { ABILITIES, abilitiesIn, type Ability, actionsOf, DECIDE_EFFECTS } from "./abilities";
import { endOf } from "./last-day";

/** A grant as its form holds it. */
export interface Draft {
  holderId: string;
  /** By their words. */
  abilities: string[];
  domains: string[];
  cards: CardName[];
  folders: string;
  fields: string[];
  maxRisk: Risk;
  maxSensitivity: Sensitivity;
  lastDay: string;
  depth: number;
}

/** What is handed on starts as wide as its parent, and is narrowed from there. */
export function firstDraft(holderId: string, parent: GrantView | undefined): Draft {
  return {
    holderId,
    abilities: [],
    domains: parent?.targets.domains ?? [],
    cards: parent?.cards ?? [],
    folders: parent?.targets.folders?.join(", ") ?? "",
    fields: parent?.fields ?? [],
    maxRisk: parent?.maxRisk ?? "high",
    maxSensitivity: parent?.maxSensitivity ?? "private",
    lastDay: "",
    depth: 0,
  };
}

export function offeredTo({ kind }: Terms["holder"], parent: GrantView | undefined): Ability[] {
  const { abilities, strays } = parent ? abilitiesIn(parent.actions) : { abilities: ABILITIES, strays: [] };
  return [
    ...abilities.filter((ability) => kind === "person" || ability !== DECIDE_EFFECTS),
    ...strays.map((action): Ability => ({ words: sayAction(action), actions: [action], on: "cards" })),
  ];
}

export function termsOf(
  draft: Draft,
  holder: Pick<Who, "kind">,
  parent: GrantView | undefined,
  timeZone: string,
): Terms {
  const chosen = offeredTo(holder, parent).filter(({ words }) => draft.abilities.includes(words));
  const idsOf = (kind: "case" | "task") =>
    unlessEmpty(draft.cards.filter(({ ref }) => parseRef(ref)?.kind === kind).map(({ id }) => id));
  const cards = { domains: unlessEmpty(draft.domains), cases: idsOf("case"), tasks: idsOf("task") };
  const end = endOf(draft.lastDay, timeZone);
  // A limit that is left blank is the parent's, and the preview has to say so.
  const own = draft.domains.length + draft.cards.length > 0;
  return {
    role: null,
    standing: null,
    holder,
    actions: actionsOf(chosen).filter((action) => parent?.actions.includes(action) ?? true),
    targets: {
      ...(own ? cards : parent?.targets),
      folders: unlessEmpty(commaList(draft.folders)) ?? parent?.targets.folders,
    },
    cards: own ? draft.cards : (parent?.cards ?? []),
    fields: unlessEmpty(draft.fields) ?? parent?.fields ?? null,
    maxRisk: draft.maxRisk,
    maxSensitivity: draft.maxSensitivity,
    expiresAt:
      end && parent?.expiresAt ? earliest(end, parent.expiresAt) : (end ?? parent?.expiresAt ?? null),
    depth: draft.depth,
  };
}

export function inputOf(terms: Terms): Omit<Input<"issueGrant">, "holderId"> {
  const { actions, targets, fields, maxRisk, maxSensitivity, expiresAt, depth } = terms;
  return {
    actions,
    targets,
    fields: fields ?? undefined,
    maxRisk,
    maxSensitivity,
    expiresAt: expiresAt ?? undefined,
    depth,
  };
}

function unlessEmpty(items: string[]): string[] | undefined {
  return items.length > 0 ? items : undefined;
}

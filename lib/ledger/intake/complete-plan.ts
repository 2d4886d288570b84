import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maySeeCard, maySeeNoteAtPath } from "@/lib/domain/grants/visibility";
import type { IntakeItem } from "@/lib/domain/intake/item";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import { findUniqueEntity } from "@/lib/domain/intake/planner/entity-index";
import { targetsOfStep } from "@/lib/domain/intake/step-targets";
import { maxOnScale } from "@/lib/domain/values";
import { ENDED_LANES } from "@/lib/domain/work/case";
import { findCase } from "../cards/find";
import type { ReadContext } from "../context";
import { resolveItemSensitivity } from "./item-sensitivity";
import { withFullVisibility } from "./batch";
import { getEntitySensitivity } from "./planner-context";

/**
 * Adds to a caller's plan the people and the case that the built-in planner found but that the caller cannot see. It
 * also raises the plan's sensitivity, so that no caller can file a restricted item as less than restricted.
 */
export function addHiddenContextToPlan(
  asker: ReadContext,
  item: IntakeItem,
  given: IntakePlan,
  own: IntakePlan,
  entities: Entity[],
): IntakePlan {
  const all = withFullVisibility(asker);
  const isHidden = (entity: Entity) =>
    !maySeeNoteAtPath(asker.actor, entity.path, getEntitySensitivity(all, entity));
  const at = (paths: (string | undefined)[]) => entities.filter(({ path }) => paths.includes(path));
  const concerned = at(own.entities.map(({ path }) => path));
  const perhaps = at(own.question?.choices.map(({ person }) => person) ?? []).filter(isHidden);
  const inSteps = (given.steps ?? []).flatMap((step) => [
    ...targetsOfStep(step).people.map((name) => ({ name })),
    ...(step.kind === "record_fact" && step.person ? [{ name: step.person, email: step.email }] : []),
  ]);
  const named = [...given.entities.filter(({ path }) => !path), ...inSteps].flatMap(
    (wanted) => findUniqueEntity(entities, wanted) ?? [],
  );
  const card = own.case?.id === undefined ? undefined : findCase(all, own.case.id);
  const joined = card && !maySeeCard(asker.actor, card) ? card : undefined;

  const people = [...concerned, ...perhaps, ...named].map((known) => ({ name: known.name, known }));
  const sensitivity = resolveItemSensitivity(all, item, { plan: given, joined, people });
  const unseen = concerned.filter((entity) => isHidden(entity) && !named.includes(entity));
  const isBlind = joined !== undefined || [...unseen, ...perhaps].length > 0 || named.some(isHidden);
  if (!isBlind) return { ...given, sensitivity };

  const canJoin = joined && !(ENDED_LANES.includes(joined.lane) && given.tasks.length > 0);
  return {
    ...given,
    sensitivity: maxOnScale(SENSITIVITIES, sensitivity, own.sensitivity ?? "normal"),
    entities: [
      ...own.entities.filter(({ path }) => unseen.some((entity) => entity.path === path)),
      // Drop a new person in the caller's plan whose email address belongs to one of the hidden people.
      ...given.entities.filter(
        ({ path, email }) => path ?? !unseen.some(({ emails }) => emails.includes(email ?? "")),
      ),
    ],
    ...(canJoin && {
      case: own.case,
      domain: own.domain,
      priority: own.priority,
      release: [...given.release, ...own.release],
    }),
    // Drop the note edits, which would copy the item's text into notes that more people can read.
    notes: [],
    steps: given.steps?.filter(({ kind }) => kind !== "record_fact"),
  };
}

import { accept, type Decision, refuse } from "../decision";
import { atLeast, distinct, least } from "../values";
import { type Access, roleAllows } from "./access";
import { type Actor, isInBrowser, isOwnerInBrowser } from "./actor";
import { type Risk, RISKS } from "./effects";
import { type Chain, type Grant, reachesRisk } from "./grant";
import { isLowered, SENSITIVITIES, type Sensitivity } from "./sensitivity";
import { maySeeAt, namesCard, type Placed, reachesCard, type Sight } from "./sight";
import { isStep } from "./steps";

/** What a write is about to touch. One grant must cover all of it: two narrow ones never add up to a wider one. */
export interface Need {
  /** As they stand, and as they would afterwards. */
  cards?: Placed[];
  note?: { path: string; sensitivity: Sensitivity };
  fields?: string[];
  risk?: Risk;
  /** The step of the lifecycle that it would be. */
  step?: string;
}

export const SEE_GRANTS = "GET /grants shows what you may do. For more, ask the owner.";

export function checkAccess(actor: Actor, name: string, access: Access): Decision {
  if (access.roles !== "public" && !access.needsNoGrant && chainsNaming(actor, name, access).length === 0) {
    return actor.chains.length > 0 && actor.chains.every(([{ role }]) => role)
      ? refuse(
          "forbidden",
          `The ${actor.role} role does not include ${name}.`,
          `It is open to: ${["owner", ...access.roles].join(", ")}.`,
        )
      : refuse("forbidden", `You hold no live grant that includes ${name}.`, SEE_GRANTS);
  }
  if (access.notByKey && actor.kind === "person" && !isInBrowser(actor))
    return refuse("human_required", `The owner's key cannot be used for ${name}.`, "Do this in the browser.");
  return accept();
}

export function chainsNaming({ chains }: Pick<Actor, "chains">, name: string, access: Access): Chain[] {
  return chains.filter((chain) => chain.every((grant) => names(grant, name, access)));
}

function names({ role, actions }: Grant, name: string, access: Access): boolean {
  if (role) return roleAllows(role, access);
  return actions.includes(name) || (access.takesSteps === true && actions.some(isStep));
}

/** The actor under the best of its grants that covers the need. Risk only ranks them: each rule refuses it in its own words. */
export function decideAuthority(actor: Actor, name: string, access: Access, need: Need): Decision<Actor> {
  const naming = chainsNaming(actor, name, access);
  const placed = naming.filter((chain) => chain.every((grant) => reaches(grant, name, need)));
  const [best] = placed
    .filter((chain) => chain.every((grant) => fieldsBeyond(grant, need).length === 0))
    .map((chain) => relyingOn(actor, chain, need.cards?.[0]))
    .sort((a, b) => merit(b, need) - merit(a, need));
  if (best) return accept(best);

  const beyond = placed[0]?.flatMap((grant) => fieldsBeyond(grant, need)) ?? [];
  return refuse(
    "forbidden",
    beyond.length > 0
      ? `Your grant does not let you set ${distinct(beyond).join(", ")}.`
      : `None of your grants for ${name} reaches that far.`,
    SEE_GRANTS,
  );
}

export function relyingOn(actor: Actor, chain: Chain, card?: Placed): Actor {
  const riskOf = ({ role, targets, maxRisk }: Grant) =>
    role === "owner" || (card && namesCard(targets, card)) ? maxRisk : least(RISKS, maxRisk, "high");
  return {
    ...actor,
    grant: chain[0],
    maxRisk: least(RISKS, "restricted", ...chain.map(riskOf)),
    maxSensitivity: least(SENSITIVITIES, "highly_restricted", ...chain.map((grant) => grant.maxSensitivity)),
  };
}

export function sightThrough(chains: Chain[]): Sight {
  return chains
    .filter(([{ standing }]) => !standing)
    .map((chain) => chain.map(({ maxSensitivity, targets }) => ({ maxSensitivity, targets })));
}

export function checkRisk(actor: Pick<Actor, "maxRisk">, risk: Risk): Decision {
  return reachesRisk(actor, risk)
    ? accept()
    : refuse("forbidden", `Its risk is ${risk}, which is beyond your grant.`, "Leave it for the owner.");
}

export function checkSensitivity(actor: Actor, from: Sensitivity, to: Sensitivity): Decision {
  if (!atLeast(SENSITIVITIES, actor.maxSensitivity, to)) {
    return refuse(
      "forbidden",
      `Your grant reaches only as far as "${actor.maxSensitivity}" work.`,
      "Ask the owner to set this sensitivity.",
    );
  }
  if (isLowered(from, to) && !isOwnerInBrowser(actor)) {
    return refuse(
      "forbidden",
      "Only the owner can make a card less sensitive.",
      "The owner can do so on the card, in the browser.",
    );
  }
  return accept();
}

function reaches(grant: Grant, name: string, { cards = [], note, step = "" }: Need): boolean {
  return (
    (grant.role !== null || grant.actions.includes(name) || grant.actions.includes(step)) &&
    cards.every((card) => reachesCard(grant, card)) &&
    (!note || maySeeAt({ sight: [[grant]] }, note.path, note.sensitivity))
  );
}

function fieldsBeyond({ fields: allowed }: Grant, { fields = [] }: Need): string[] {
  return fields.filter((field) => allowed !== null && !allowed.includes(field));
}

/** A named grant goes further than a role on the cards that it covers, and on notes only where it names folders. */
function merit(actor: Actor, { step = "", risk = "low", note }: Need): number {
  const { grant } = actor;
  const further = note ? (grant?.targets.folders ? 2 : Number(grant?.role !== null)) : Number(!grant?.role);
  return 8 * Number(grant?.actions.includes(step)) + 4 * Number(reachesRisk(actor, risk)) + further;
}

import { keysOf, pick } from "../../values";
import { targetsOfStep, titleKey } from "../step-targets";
import type { IntakeStep, StepOf } from "../steps";
import { givesAccountDetails, mentionsAccountDetails } from "./account-details";
import { findSpeaker, isOwner, type Passage, type Speaker } from "./speaker";

/** What the ledger and the vault know about the thing that a step would change. */
export interface StepFacts {
  /** The step would change something that a person set by hand. */
  isSetByHand: boolean;
  /** The to-do or appointment was made from an item that the speaker sent. */
  cameFromSpeaker: boolean;
  /** The to-do waits on the speaker, and the step does no more than end that wait. */
  endsWaitOnSpeaker: boolean;
  hasNote: boolean;
  /** The speaker is known, and the note is their own or that of a project which links them. */
  isSpeakersNote: boolean;
}

export interface HeldStep {
  step: IntakeStep;
  speaker: Speaker;
  reason: string;
}

/** A step can be divided: a Log line may apply while its Now waits, and so may a new day beside a new title. */
interface Ruling {
  apply?: IntakeStep | undefined;
  hold?: IntakeStep | undefined;
  reason?: string;
}

export const HOLD_REASONS = {
  notTheirs: "Only your own words can do this at once.",
  byHand: "It changes something that was set by hand.",
  accountDetails: "It concerns payment or sign-in details. Check them by another route before you accept.",
};

/** Divides a plan's steps into those that apply at once, and those that wait for a person as suggestions. */
export function limitSteps(
  steps: IntakeStep[],
  passages: Passage[],
  lookUp: (step: IntakeStep, speaker: Speaker) => StepFacts,
): { allowed: IntakeStep[]; held: HeldStep[] } {
  const textOf = (some: Passage[]) => some.map(({ text }) => text).join("\n");
  const mentions = {
    anywhere: mentionsAccountDetails(textOf(passages)),
    byOthers: mentionsAccountDetails(textOf(passages.filter(({ speaker }) => !isOwner(speaker)))),
  };

  const rule = (step: IntakeStep, quote: string, speaker: Speaker): Ruling => {
    // The owner's "see below" does not vouch for an account number in what they forwarded.
    const isVouchedFor = speaker.role === "owner" && (!mentions.byOthers || mentionsAccountDetails(quote));
    if (!isVouchedFor && touchesAccountDetails(step, mentions.anywhere))
      return { hold: step, reason: HOLD_REASONS.accountDetails };
    if (speaker.role === "owner") return { apply: step };

    const facts = lookUp(step, speaker);
    if (facts.isSetByHand) return { hold: step, reason: HOLD_REASONS.byHand };
    return speaker.role === "relayed" ? { apply: step } : ruleOnOthersStep(step, facts);
  };
  const rulings = steps.map((step): Ruling & { speaker?: Speaker } => {
    // A step without a quote is not a reading of the item. It is what an operator or the rules asked for outright.
    if (step.quote === undefined) return { apply: step };
    const speaker = findSpeaker(passages, step.quote);
    return { ...rule(step, step.quote, speaker), speaker };
  });

  // A case that somebody else's words open applies only together with something that it is to hold.
  const filled = rulings.flatMap(({ apply }) => (apply ? targetsOfStep(apply).cases.map(titleKey) : []));
  const settled = rulings.map((ruling): typeof ruling =>
    ruling.hold?.kind === "open_case" && !ruling.reason && filled.includes(titleKey(ruling.hold.title))
      ? { apply: ruling.hold }
      : ruling,
  );
  return {
    allowed: settled.flatMap(({ apply }) => apply ?? []),
    held: settled.flatMap(({ hold, speaker, reason = HOLD_REASONS.notTheirs }) =>
      hold && speaker ? { step: hold, speaker, reason } : [],
    ),
  };
}

function ruleOnOthersStep(step: IntakeStep, facts: StepFacts): Ruling {
  const applyIf = (isAllowed: boolean) => (isAllowed ? { apply: step } : { hold: step });
  switch (step.kind) {
    case "add_todo":
    case "add_appointment":
    case "ask":
      return { apply: step };
    case "wait":
      return applyIf(step.todo === undefined);
    case "end_wait":
      return applyIf(facts.endsWaitOnSpeaker);
    case "change_todo":
      return facts.cameFromSpeaker ? divide(step, ["todo"], ["dueOn", "dueAt"]) : { hold: step };
    case "move_appointment":
      return facts.cameFromSpeaker
        ? divide(step, ["appointment", "occurrence"], ["on", "at", "lastOn", "minutes"])
        : { hold: step };
    case "change_case":
      // Showing the item and its people on a case is only filing.
      return {
        apply: pick(step, ["kind", "quote", "reason", "case", "people"]),
        hold: divide(step, ["case", "people"], []).hold,
      };
    case "record_fact":
      return ruleOnOthersFact(step, facts);
    case "tick_todo":
    case "cancel_todo":
    case "cancel_appointment":
    case "open_case":
    case "keep_idea":
    case "add_to_list":
    case "draft_work":
      return { hold: step };
  }
}

function ruleOnOthersFact(step: StepOf<"record_fact">, { hasNote, isSpeakersNote }: StepFacts): Ruling {
  if (!hasNote) return { hold: step };
  const logLine = pick(step, ["kind", "quote", "reason", "note", "person", "log"]);
  if (isSpeakersNote) return { apply: { ...logLine, ...pick(step, ["now", "replaces"]) } };
  if (step.now === undefined && step.replaces === undefined) return { apply: logLine };
  return { apply: logLine, hold: { ...step, log: `Confirmed: ${step.now ?? step.log}` } };
}

/** Applies the `free` fields of a step, and holds its other changes. `naming` are the fields that say what it is about. */
function divide<S extends IntakeStep>(step: S, naming: (keyof S)[], free: (keyof S)[]): Ruling {
  const common: (keyof S)[] = ["kind", "quote", "reason", ...naming];
  const changes = keysOf(step).filter((field) => !common.includes(field) && step[field] !== undefined);
  const part = (fields: (keyof S)[]) =>
    fields.length > 0 ? (pick(step, [...common, ...fields]) as S) : undefined;
  return {
    apply: part(changes.filter((field) => free.includes(field))),
    hold: part(changes.filter((field) => !free.includes(field))),
  };
}

/**
 * A new card changes no details unless it carries them, so "Reset your password" is an ordinary to-do. A note is
 * believed later, so there even a mention waits. The quote is read too, because a planner may have reworded it.
 */
function touchesAccountDetails(step: IntakeStep, isTopicOfItem: boolean): boolean {
  if (step.kind === "ask") return false;
  const { quote = "", reason: _reason, ...fields } = step;
  const written = Object.entries(fields)
    .flatMap(([field, value]) => (WRITTEN_FIELDS.includes(field) ? (value as string | string[]) : []))
    .join("\n");
  if (givesAccountDetails(written, isTopicOfItem)) return true;
  if (step.kind === "record_fact") return mentionsAccountDetails(`${written}\n${quote}`);
  return step.kind === "change_todo" && mentionsAccountDetails(written);
}

/** The fields of a step whose text ends up on a card or in a note. */
const WRITTEN_FIELDS = ["title", "details", "owedTo", "place", "lines", "now", "replaces", "log"];

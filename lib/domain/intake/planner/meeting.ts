import { distinct } from "../../values";
import type { PlannerContext } from "../planner-context";
import { type ActionItem, findActionItems } from "./action-items";
import { isOwnersName } from "./people";
import { LIST_BULLET_PATTERN, splitSentences, type SpeakerTurn, splitSpeakerTurns } from "./sentences";
import { extractTopicStems } from "./topics";
import { isCommonWord } from "./word-lists";

const PERSON_NAME_PATTERN = "\\p{Lu}[\\p{L}'-]{1,30}(?: \\p{Lu}[\\p{L}'-]{1,30})?";
/** The patterns by which a line in a meeting's action list names the person responsible. */
const ASSIGNEE_PATTERNS = [
  new RegExp(
    `^[@*[]*(${PERSON_NAME_PATTERN})[*\\]]*(?::\\**| [-–—]| to| will|'ll| should| needs to| agreed to| is going to) `,
    "u",
  ),
  new RegExp(`^[@[](${PERSON_NAME_PATTERN})\\]? `, "u"),
  new RegExp(
    ` (?:\\((?:[Oo]wner: )?|@)(${PERSON_NAME_PATTERN})(?:\\)|$|(?=,))|(?: [-–—]|,? [Oo]wner:) (${PERSON_NAME_PATTERN})\\.?$`,
    "u",
  ),
];
const PROMISE_PHRASE = /\b(?:I'll|I will|I need to|I have to|I should|I can|let me|I'm going to|action)\b/i;
const CALL_LOGISTICS =
  /\b(?:screen|next slide|mute|unmute|hear|camera|recording|repeat that|say that again)\b/i;
const DECLINING_REPLY = /^(?:no\b(?! problem| worries)|sorry|i can't|i won't|i'm afraid)/i;

/**
 * Finds the owner's action items in a meeting. If no speaker can be identified as the owner, everybody's commitments
 * are kept, each prefixed with the speaker's name.
 */
export function findMeetingActionItems(body: string, known: PlannerContext): ActionItem[] {
  const turns = splitSpeakerTurns(body);
  const speakers = distinct(turns.flatMap(({ speaker }) => speaker ?? []));
  const firstNames = new Set(speakers.map((speaker) => speaker.split(" ")[0]));
  const own = speakers.filter((speaker) => isOwnersName(speaker, known));

  const requests = turns.map(({ speaker, text }, at) => {
    if (speaker === undefined || own.includes(speaker)) return [];
    const next = turns[at + 1];
    const answer = own.includes(next?.speaker ?? "") ? next?.text : undefined;
    return findActionItems(text, "asked")
      .filter(({ sentence }) => !CALL_LOGISTICS.test(sentence) && !DECLINING_REPLY.test(answer ?? ""))
      .filter(({ sentence, lead }) => {
        const named = (sentence.match(/\p{Lu}\p{Ll}+/gu) ?? []).some((name) => isOwnersName(name, known));
        const isToAnother = (lead.match(/\p{L}+(?=,)/gu) ?? []).some((word) => firstNames.has(word));
        return named || (own.length > 0 && !isToAnother && (speakers.length === 2 || answer !== undefined));
      })
      .map((errand) => ({
        ...errand,
        words: errand.words.replace(/\b(?:me|us)\b/, speaker.split(" ")[0] ?? ""),
        answer: splitSentences(answer ?? "").find((said) => refersToAction(said, errand)),
      }));
  });

  return turns.flatMap((turn, at) => {
    const { speaker, text } = turn;
    if (speaker === undefined) return findActionsInNotes(text, known);
    // The owner agreeing to the previous speaker's request does not count as a second action.
    if (own.includes(speaker))
      return findPromises(turn).filter(
        ({ words }) => !requests[at - 1]?.some((asked) => refersToAction(words, asked)),
      );
    const asked = requests[at] ?? [];
    const isOwnerUnknown = own.length === 0 && asked.length === 0;
    return isOwnerUnknown
      ? findPromises(turn).map((errand) => ({ ...errand, words: `${speaker}: ${errand.words}` }))
      : asked;
  });
}

function findPromises({ text }: SpeakerTurn): ActionItem[] {
  return findActionItems(text, "own").filter(
    ({ sentence }) => PROMISE_PHRASE.test(sentence) && !CALL_LOGISTICS.test(sentence),
  );
}

/**
 * Whether a sentence refers to an action. Both "I'll send the vouchers" and "I'll do it on Monday" refer to a request
 * for vouchers.
 */
function refersToAction(said: string, { words }: ActionItem): boolean {
  const asked = extractTopicStems(words);
  return (
    /\b(?:do|send|get|have|sort) (?:it|them|that|those)\b/i.test(said) ||
    [...extractTopicStems(said)].some((stem) => asked.has(stem))
  );
}

function findActionsInNotes(text: string, known: PlannerContext): ActionItem[] {
  const listed = findActionItems(text, "own");
  const taken = new Set(listed.map(({ sentence }) => sentence));
  // A sentence that names the owner, such as "Robin will redraw the charts", counts even outside an action list.
  const told = splitSentences(text)
    .filter((sentence) => !taken.has(sentence))
    .map((sentence) => ({ words: sentence.replace(LIST_BULLET_PATTERN, ""), sentence, lead: "" }))
    .filter(({ words }) => /^\S+(?: \S+)? (?:will|to|agreed to|needs to) (?!be\b)/.test(words))
    .filter(({ words }) => isOwnersName(parseAssignee(words)?.name ?? "", known));

  return [...told, ...listed].flatMap((errand) => {
    const assignee = parseAssignee(errand.words);
    if (!assignee) return errand;
    if (isOwnersName(assignee.name, known))
      return { ...errand, words: errand.words.replace(assignee.said, "") };
    return known.owner.names.length > 0 ? [] : errand;
  });
}

function parseAssignee(words: string): { name: string; said: string } | undefined {
  return ASSIGNEE_PATTERNS.flatMap((pattern) => {
    const [said, leading, trailing] = pattern.exec(words) ?? [];
    const name = leading ?? trailing ?? "";
    const first = name.toLowerCase().split(" ")[0] ?? "";
    return said && (first === "will" || !isCommonWord(first)) ? { name, said } : [];
  })[0];
}

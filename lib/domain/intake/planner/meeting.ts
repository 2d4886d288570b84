import { distinct } from "../../values";
import type { PlannerContext } from "../planner-context";
import { type Clause, type NameTest, readClauses } from "./actions";
import { isContentWord, splitWords } from "./grammar";
import { isOwnersName } from "./people";
import { splitSpeakerTurns } from "./sentences";
import { extractTopicStems } from "./topics";

const NAME = "\\p{Lu}[\\p{L}'-]{1,30}(?: \\p{Lu}[\\p{L}'-]{1,30})?";
/** How a line of notes names who is to act: "Sam to book", "Sam: book" or "Book the room (Sam)". */
const ASSIGNEE = new RegExp(
  `^[@*[]*(${NAME})[*\\]]*(?::\\**| [-–—]| to| will) | (?:\\(|@|[-–—] |[Oo]wner: )(${NAME})\\)?\\.?$`,
  "u",
);
const AGREES = /^(?:yes|yeah|yep|sure|ok|okay|will do|of course|no problem|i'll|i will)\b/i;

/**
 * Reads a meeting. Talk is full of "can you" and "I'll" that are over in a moment, so a request counts only if the
 * owner agrees to it, and a promise only if it has a day or is made to somebody.
 */
export function readMeeting(
  body: string,
  known: PlannerContext,
  isName: NameTest,
  hasDay: (text: string) => boolean,
): Clause[] {
  const turns = splitSpeakerTurns(body).filter(({ text }) => text.trim());
  const speakers = distinct(turns.flatMap(({ speaker }) => speaker ?? []));
  const isOwner = (speaker: string | undefined) => speaker !== undefined && isOwnersName(speaker, known);
  const hasOwner = speakers.some(isOwner);
  let agreed: Clause[] = [];

  return turns.flatMap(({ speaker, text }, at) => {
    const asked = agreed;
    agreed = [];
    if (speaker === undefined) return readClauses(text, "promise", isName).map((line) => assign(line, known));
    const answer = turns[at + 1];
    if (!isOwner(speaker) && isOwner(answer?.speaker) && AGREES.test(answer?.text ?? ""))
      agreed = readClauses(text, "request", isName)
        .filter(({ action = "" }) => extractTopicStems(action.replace(/^\S+/, "")).size > 0)
        .map((one) => ({
          ...one,
          action: one.action?.replace(/\b(?:me|us)\b/, speaker.split(" ")[0] ?? ""),
        }));

    const said = readClauses(text, "promise", isName).flatMap((clause) => {
      const isAnsweredOnTheSpot =
        clause.text.endsWith("?") && !/\b(?:can|could|would|will) you\b/i.test(clause.text);
      if (isAnsweredOnTheSpot || agreed.some((request) => request.text === clause.text)) return [];
      const request = asked.findLast((one) => answers(clause, one));
      if (request) {
        if (hasDay(clause.text)) request.lead = clause.text;
        return [];
      }
      const isFirm = hasOwner && clause.action && (hasDay(clause.text) || /^\S+ you\b/.test(clause.action));
      return isFirm
        ? { ...clause, who: isOwner(speaker) ? undefined : speaker }
        : { ...clause, action: undefined };
    });
    return [...agreed, ...said];
  });
}

/** Whether a clause accepts a request, as both "I'll send the vouchers" and "I'll do it on Monday" do. */
function answers({ text }: Clause, { action = "" }: Clause): boolean {
  const asked = extractTopicStems(action);
  const topics = [...extractTopicStems(text)];
  return AGREES.test(text) && (topics.length === 0 || topics.some((stem) => asked.has(stem)));
}

/** Notes are written by anybody, so "I" is nobody in particular, and only listed or assigned lines are actions. */
function assign(line: Clause, known: PlannerContext): Clause {
  const [said, leading, trailing] = ASSIGNEE.exec(line.text) ?? [];
  const name = leading ?? trailing ?? "";
  const isListedAction = line.isListed && line.action !== undefined;
  if (!said || !(isContentWord(splitWords(name)[0] ?? "") || /^Will\b/.test(name)))
    return isListedAction ? line : { ...line, action: undefined };
  const action = line.text.replace(said, "");
  if (isOwnersName(name, known)) return action.startsWith("be ") ? line : { ...line, action };
  // Until the owner has given their name, any name may be theirs.
  return isListedAction && known.owner.names.length > 0
    ? { ...line, action, who: name }
    : { ...line, action: undefined };
}

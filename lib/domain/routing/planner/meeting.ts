import { distinct } from "../../values";
import type { Knowledge } from "../knowledge";
import { type Errand, errandsIn } from "./errands";
import { isOwnersName } from "./people";
import { BULLET, sentencesIn, type Turn, turnsIn } from "./sentences";
import { stemsOf } from "./topics";
import { isOrdinary } from "./words";

const NAME = "\\p{Lu}[\\p{L}'-]{1,30}(?: \\p{Lu}[\\p{L}'-]{1,30})?";
/** The ways in which an action list says whose a line is. */
const ASSIGNED = [
  new RegExp(
    `^[@*[]*(${NAME})[*\\]]*(?::\\**| [-–—]| to| will|'ll| should| needs to| agreed to| is going to) `,
    "u",
  ),
  new RegExp(`^[@[](${NAME})\\]? `, "u"),
  new RegExp(` (?:\\((?:[Oo]wner: )?|@)(${NAME})(?:\\)|$|(?=,))|(?: [-–—]|,? [Oo]wner:) (${NAME})\\.?$`, "u"),
];
const PROMISE = /\b(?:I'll|I will|I need to|I have to|I should|I can|let me|I'm going to|action)\b/i;
const HOUSEKEEPING =
  /\b(?:screen|next slide|mute|unmute|hear|camera|recording|repeat that|say that again)\b/i;
const REFUSAL = /^(?:no\b(?! problem| worries)|sorry|i can't|i won't|i'm afraid)/i;

/** The owner's errands. Where the owner cannot be told from the others, everybody's are kept, each under its name. */
export function errandsOfMeeting(body: string, known: Knowledge): Errand[] {
  const turns = turnsIn(body);
  const speakers = distinct(turns.flatMap(({ speaker }) => speaker ?? []));
  const firstNames = new Set(speakers.map((speaker) => speaker.split(" ")[0]));
  const own = speakers.filter((speaker) => isOwnersName(speaker, known));

  const requests = turns.map(({ speaker, text }, at) => {
    if (speaker === undefined || own.includes(speaker)) return [];
    const next = turns[at + 1];
    const answer = own.includes(next?.speaker ?? "") ? next?.text : undefined;
    return errandsIn(text, "asked")
      .filter(({ sentence }) => !HOUSEKEEPING.test(sentence) && !REFUSAL.test(answer ?? ""))
      .filter(({ sentence, lead }) => {
        const named = (sentence.match(/\p{Lu}\p{Ll}+/gu) ?? []).some((name) => isOwnersName(name, known));
        const isToAnother = (lead.match(/\p{L}+(?=,)/gu) ?? []).some((word) => firstNames.has(word));
        return named || (own.length > 0 && !isToAnother && (speakers.length === 2 || answer !== undefined));
      })
      .map((errand) => ({
        ...errand,
        words: errand.words.replace(/\b(?:me|us)\b/, speaker.split(" ")[0] ?? ""),
        answer: sentencesIn(answer ?? "").find((said) => isAbout(said, errand)),
      }));
  });

  return turns.flatMap((turn, at) => {
    const { speaker, text } = turn;
    if (speaker === undefined) return ofNotes(text, known);
    // To agree to a request is no second errand.
    if (own.includes(speaker))
      return promisesIn(turn).filter(
        ({ words }) => !requests[at - 1]?.some((asked) => isAbout(words, asked)),
      );
    const asked = requests[at] ?? [];
    const isOwnerUnknown = own.length === 0 && asked.length === 0;
    return isOwnerUnknown
      ? promisesIn(turn).map((errand) => ({ ...errand, words: `${speaker}: ${errand.words}` }))
      : asked;
  });
}

function promisesIn({ text }: Turn): Errand[] {
  return errandsIn(text, "own").filter(
    ({ sentence }) => PROMISE.test(sentence) && !HOUSEKEEPING.test(sentence),
  );
}

/** "I'll send the vouchers" and "I'll do it on Monday" are both about the request for vouchers. */
function isAbout(said: string, { words }: Errand): boolean {
  const asked = stemsOf(words);
  return (
    /\b(?:do|send|get|have|sort) (?:it|them|that|those)\b/i.test(said) ||
    [...stemsOf(said)].some((stem) => asked.has(stem))
  );
}

function ofNotes(text: string, known: Knowledge): Errand[] {
  const listed = errandsIn(text, "own");
  const taken = new Set(listed.map(({ sentence }) => sentence));
  // "Robin will redraw the charts" needs no list around it.
  const told = sentencesIn(text)
    .filter((sentence) => !taken.has(sentence))
    .map((sentence) => ({ words: sentence.replace(BULLET, ""), sentence, lead: "" }))
    .filter(({ words }) => /^\S+(?: \S+)? (?:will|to|agreed to|needs to) (?!be\b)/.test(words))
    .filter(({ words }) => isOwnersName(assigneeOf(words)?.name ?? "", known));

  return [...told, ...listed].flatMap((errand) => {
    const assignee = assigneeOf(errand.words);
    if (!assignee) return errand;
    if (isOwnersName(assignee.name, known))
      return { ...errand, words: errand.words.replace(assignee.said, "") };
    return known.owner.names.length > 0 ? [] : errand;
  });
}

function assigneeOf(words: string): { name: string; said: string } | undefined {
  return ASSIGNED.flatMap((pattern) => {
    const [said, leading, trailing] = pattern.exec(words) ?? [];
    const name = leading ?? trailing ?? "";
    const first = name.toLowerCase().split(" ")[0] ?? "";
    return said && (first === "will" || !isOrdinary(first)) ? { name, said } : [];
  })[0];
}

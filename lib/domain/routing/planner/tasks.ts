import { fold } from "../../search/terms";
import { clip } from "../../text";
import { distinct } from "../../values";
import type { Item } from "../item";
import type { FoundDate, Knowledge } from "../knowledge";
import type { PlannedTask } from "../plan";
import { ASIDE, LOOSE_ENDS } from "./cues";
import { type Errand, errandsIn } from "./errands";
import { bodyOf, subjectOf } from "./own-words";
import { isOwnersName, type People, shortName } from "./people";
import { BULLET, capitalised, sentencesIn, turnsIn } from "./sentences";
import { VERBS } from "./words";

const MOST_TASKS = 20;
const TITLE_BYTES = 160;

const DEADLINE = /\b(?:by|before|due|deadline|no later than|until)\b/i;
const BILL =
  /\b(?:invoice|bill|payment|balance|rent|premium)\b.{0,80}\b(?:is|are|falls?|now|was) (?:now )?(?:due|overdue|outstanding)\b/i;
const PAID =
  /direct debit|automatically|no action|nothing (?:further )?to do|already paid|thank you for your payment/i;
const SMALL_TALK =
  /\b(?:how(?:'s| is| are| was| have| did)|hope|isn't it|can you believe|right\?|any questions)/i;

export function findTasks(item: Item, known: Knowledge, people: People, isBulk: boolean): PlannedTask[] {
  const body = bodyOf(item);
  const dateIn = (text: string) => known.findDate(text, item.occurredAt, known.timeZone);
  const errands = isBulk ? [] : errandsOf(item, body, known, people);
  const found =
    errands.length > 0 || item.channel !== "mail" || people.byOwner
      ? errands
      : unspoken(item, body, people, isBulk);

  const tasks = found.slice(0, MOST_TASKS).map(({ words, sentence, lead }) => {
    const core = words.replace(ASIDE, "");
    const date = dateIn(core);
    // A deadline can stand before its errand, after it, or, for a lone errand, in a sentence of its own.
    const elsewhere = [
      lead.length < 45 && !/\b(?:met|spoke|was|were|had|called|saw)\b/i.test(lead) ? lead : "",
      ...[words.slice(core.length), ...(found.length === 1 ? sentencesIn(body) : [])].filter((part) =>
        DEADLINE.test(part),
      ),
    ];
    const dueOn = (date ?? elsewhere.map(dateIn).find(Boolean))?.on;
    const title = titleFrom(date ? withoutDate(core, date) : core, people);
    return {
      title,
      ...(dueOn && { dueOn }),
      reason: `It says “${clip(sentence.replace(BULLET, "").trim(), 120)}”`,
    };
  });
  return [...new Map(tasks.filter(({ title }) => title).map((task) => [fold(task.title), task])).values()];
}

function errandsOf(item: Item, body: string, known: Knowledge, { byOwner }: People): Errand[] {
  if (item.channel === "mail") return errandsIn(body || subjectOf(item), byOwner ? "own" : "asked");
  if (item.channel === "meeting") return ofMeeting(body, known);
  const errands = errandsIn(body, "own");
  const whole = body || (item.title ?? "");
  return item.channel === "capture" && (errands.length === 0 || !whole.includes("\n"))
    ? [
        {
          words: errands.length === 1 && errands[0]?.lead === "" ? errands[0].words : whole,
          sentence: whole,
          lead: "",
        },
      ]
    : errands;
}

/** Where the owner cannot be told from the others, everybody's are kept, each under its name. */
function ofMeeting(body: string, known: Knowledge): Errand[] {
  const turns = turnsIn(body);
  const speakers = distinct(turns.flatMap(({ speaker }) => speaker ?? []));
  const isNamed = known.owner.names.length > 0;
  const isOwn = (name: string) => isOwnersName(name, known);

  return turns.flatMap(({ speaker, text }) => {
    if (speaker === undefined)
      return errandsIn(text, "own").flatMap((errand) => {
        const [assigned, name = ""] =
          /^@?(\p{Lu}\S*(?: \p{Lu}\S+)?)(?::| [-–—]| to| will) /u.exec(errand.words) ?? [];
        if (!assigned || VERBS.has(name.toLowerCase().split(" ")[0] ?? "")) return errand;
        return isOwn(name)
          ? { ...errand, words: errand.words.slice(assigned.length) }
          : isNamed
            ? []
            : errand;
      });
    const promised = errandsIn(text, "own").filter(
      ({ sentence }) =>
        /\b(?:I'll|I will|I need to|I have to|I can|let me|I'm going to|action)\b/i.test(sentence) &&
        !/\b(?:screen|slide|mute|hear)\b/i.test(sentence),
    );
    if (isOwn(speaker)) return promised;
    if (!speakers.some(isOwn))
      return promised.map((errand) => ({ ...errand, words: `${speaker}: ${errand.words}` }));
    const toOwner = ({ sentence }: Errand) =>
      speakers.length === 2 || (sentence.match(/\p{Lu}\p{Ll}+/gu) ?? []).some(isOwn);
    return errandsIn(text, "asked")
      .filter(toOwner)
      .map((errand) => ({
        ...errand,
        words: errand.words.replace(/\b(?:me|us)\b/, speaker.split(" ")[0] ?? ""),
      }));
  });
}

/** A bill or a question asks for something without saying so. */
function unspoken(item: Item, body: string, { author = "the sender" }: People, isBulk: boolean): Errand[] {
  const sentences = sentencesIn(body);
  const subject = subjectOf(item);
  const bill = PAID.test(body) ? undefined : sentences.find((sentence) => BILL.test(sentence));
  if (bill) return [{ words: `Pay ${author}${subject && `: ${subject}`}`, sentence: bill, lead: "" }];
  const question = isBulk
    ? undefined
    : sentences.find(
        (sentence) => sentence.endsWith("?") && sentence.split(" ").length > 2 && !SMALL_TALK.test(sentence),
      );
  return question
    ? [{ words: `Reply to ${author}${subject && ` about ${subject}`}`, sentence: question, lead: "" }]
    : [];
}

function withoutDate(words: string, { at, text }: FoundDate): string {
  const [before, after] = [words.slice(0, at), words.slice(at + text.length)];
  // "Book a table for Friday" would lose its meaning.
  if (/\b(?:for|to) (?:the )?$/i.test(before)) return words;
  return (
    before.replace(/\b(?:(?:due|by|on|before|until|no later than|sometime|for) )*(?:the )?$/i, "") +
    after.replace(/^ at the latest/i, "")
  );
}

function titleFrom(words: string, { author, known, strangers }: People): string {
  const everybody = [...known.map(({ entity }) => entity), ...strangers].filter(
    ({ kind }) => kind !== "organisation",
  );
  const [only] = everybody.length === 1 ? everybody : [];
  const named = author
    ? words
        .replace(/\b(?:me|us)\b/gi, author)
        .replace(/\b(?:my|our)\b/gi, `${author}'s`)
        .replace(/\byour\b/gi, "my")
    : words.replace(
        /(?<=^(?:\S+|get back to|follow up with) )(?:him|her)\b(?= (?:an?|the|about|back|my|some|by|on|know)\b|\W*$)/i,
        (pronoun) => (only ? shortName({ name: only.name, kind: "person" }) : pronoun),
      );
  return clip(
    capitalised(named.replace(/\s+/g, " ").replace(/ ,/g, ",").replace(LOOSE_ENDS, "").trim()),
    TITLE_BYTES,
  );
}

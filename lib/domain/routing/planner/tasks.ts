import { fold } from "../../search/terms";
import { clip } from "../../text";
import type { Item } from "../item";
import type { FoundDate, Knowledge } from "../knowledge";
import type { PlannedTask } from "../plan";
import { addresseeTest, otherRecipients } from "./addressees";
import { ASIDE } from "./cues";
import { type Errand, errandsIn, withoutLooseEnds } from "./errands";
import { errandsOfMeeting } from "./meeting";
import { withoutOrders } from "./orders";
import { bodyOf, saidIn, subjectOf } from "./own-words";
import { type People, shortName } from "./people";
import { BULLET, capitalised, sentencesIn } from "./sentences";

const MOST_TASKS = 20;
const TITLE_BYTES = 160;

const DEADLINE = /\b(?:by|before|due|deadline|no later than|until|expires?|payable)\b/i;
const BILL =
  /\b(?:invoice|bill|payment|balance|rent|premium)\b.{0,80}\b(?:(?:is|are|falls?|now|was) (?:now )?(?:due|overdue|outstanding)|payable|due (?:on|by|in|within|date))\b|\binvoice (?:is )?attached\b/i;
/** What has to be done, said of the thing: "the car needs washing", "the form is due on Friday". */
const OUTSTANDING =
  /(?<!n't |not )\b(?:needs (?:\w+ing|to be \w+ed)|(?:is|are|'s) due (?:on|by|in|next|this|tomorrow|\w+day)|expires|runs out)\b/i;
const PAID =
  /direct debit|automatically|no action|nothing (?:further )?to do|(?:already|amount|total|been) paid|paid in full|thank you for your payment/i;
const VAGUE = /^\w+(?: (?:it|them|that|this|these|those))?(?: (?:up|out|off|back|over))?$/i;
const INVITATION = /\b(?:are|will|would|can|could) you (?:be )?(?:free|available|around|make|come|join)\b/i;
const SMALL_TALK =
  /\b(?:how(?:'s| is| are| was| have| did)|hope|isn't it|can you believe|right\?|any questions)/i;

export function findTasks(item: Item, known: Knowledge, people: People, isBulk: boolean): PlannedTask[] {
  const body = bodyOf(item);
  const dateIn = (text: string) => known.findDate(text, item.occurredAt, known.timeZone);
  const firstDate = (texts: string[]) =>
    texts.reduce<FoundDate | undefined>((date, text) => date ?? dateIn(text), undefined);
  const errands = isBulk ? [] : spelledOut(errandsOf(item, body, known, people));
  const found = errands.length > 0 ? errands : unspoken(item, known, people, isBulk);
  const isLone = found.length === 1 && item.channel !== "meeting";

  const tasks = found.slice(0, MOST_TASKS).map(({ words, sentence, lead, answer = "" }) => {
    const core = words.replace(ASIDE, "");
    const date = dateIn(core);
    // A deadline can stand before its errand, after it, or, for a lone errand, in a sentence of its own.
    const elsewhere = [
      answer,
      lead.length < 45 && !/\b(?:met|spoke|was|were|had|called|saw)\b/i.test(lead) ? lead : "",
      ...[words.slice(core.length), ...(isLone ? [sentence, ...sentencesIn(body)] : [])]
        .filter((part) => DEADLINE.test(part))
        .slice(0, 4),
    ].filter(Boolean);
    const dueOn = (date ?? firstDate(elsewhere))?.on;
    const plain = withoutLooseEnds(date ? withoutDate(core, date) : core);
    const title = titleFrom(VAGUE.test(plain) ? inContext(plain, sentence, item) : plain, people);
    return {
      title,
      ...(dueOn && { dueOn }),
      reason: `It says “${clip(sentence.replace(BULLET, "").trim(), 120)}”`,
    };
  });
  return [...new Map(tasks.filter(({ title }) => title).map((task) => [fold(task.title), task])).values()];
}

/** "She wants a darker header, so I need to send a new version" is one errand. A wish with its own deadline stays. */
function spelledOut(errands: Errand[]): Errand[] {
  const plain = errands.filter(({ implied }) => !implied);
  if (plain.length === 0) return errands;
  const refersBack = plain.some(({ words }) => /^\S+ (?:it|them|that)\b/i.test(words));
  return errands.filter(
    ({ implied, words }) => !implied || (!refersBack && (DEADLINE.test(words) || words.startsWith("Get"))),
  );
}

function errandsOf(item: Item, body: string, known: Knowledge, people: People): Errand[] {
  if (item.channel === "mail") return ofMail(item, known, people);
  if (item.channel === "meeting") return errandsOfMeeting(body, known);
  const errands = errandsIn(body, "own");
  const whole = body || (item.title ?? "");
  if (item.channel !== "capture" || (errands.length > 0 && whole.includes("\n"))) return errands;
  const [only] = errands.length === 1 ? errands.filter(({ lead }) => lead === "") : [];
  return [{ words: only?.words ?? whole, answer: only?.answer, sentence: whole, lead: "" }];
}

function ofMail(item: Item, known: Knowledge, { byOwner, sender }: People): Errand[] {
  const { text, forwarded } = saidIn(item);
  const said = item.text.trim() ? text : withoutOrders(subjectOf(item));
  const others = otherRecipients(item, known);
  const isForOwner = addresseeTest(item, known);
  // An order in the owner's mail is for whoever gets it.
  const errands = byOwner
    ? errandsIn(said, "own", others.length === 0)
    : errandsIn(said, "asked", sender !== undefined).filter(({ sentence }) => isForOwner(sentence));
  const isPassedOn = forwarded && errands.length === 0 && (!byOwner || others.length === 0);
  return isPassedOn ? errandsIn(forwarded.text, "asked") : errands;
}

/** A bill, a question or something that falls due asks for action without saying so. */
function unspoken(item: Item, known: Knowledge, people: People, isBulk: boolean): Errand[] {
  const { author = "the sender", byOwner } = people;
  const body = bodyOf(item);
  const sentences = sentencesIn(body);
  if (item.channel === "voice")
    return sentences
      .filter((sentence) => OUTSTANDING.test(sentence))
      .map((sentence) => ({ words: sentence, sentence, lead: "" }));
  if (item.channel !== "mail" || byOwner) return [];

  const subject = subjectOf(item);
  const isForOwner = addresseeTest(item, known);
  const bill = PAID.test(body) ? undefined : sentences.find((sentence) => BILL.test(sentence));
  const owed = subject.replace(/^your | is (?:now )?(?:ready|available|due|here)\b.*/gi, "");
  if (bill) return [{ words: `Pay ${author}${owed && `: ${owed}`}`, sentence: bill, lead: "" }];
  const question = isBulk
    ? undefined
    : sentences.find(
        (sentence) =>
          sentence.endsWith("?") &&
          sentence.split(" ").length > 2 &&
          !SMALL_TALK.test(sentence) &&
          isForOwner(sentence),
      );
  if (!question) return [];
  const words = `Reply to ${author}${subject && ` about ${subject}`}`;
  // An invitation wants its answer by the day that it is for.
  return [{ words, sentence: question, lead: "", ...(INVITATION.test(question) && { answer: question }) }];
}

/** "Send it" would mean nothing on a card. */
function inContext(words: string, sentence: string, item: Item): string {
  const subject = subjectOf(item);
  if (item.channel === "capture") return words;
  return subject ? `${words}: ${subject}` : sentence.replace(BULLET, "");
}

function withoutDate(words: string, { at, text }: FoundDate): string {
  const [before, after] = [words.slice(0, at), words.slice(at + text.length)];
  // "Book a table for Friday" would lose its meaning.
  if (/\b(?:for|to|(?:is|are|'s) due(?: on| by)?) (?:the )?$/i.test(before)) return words;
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
    capitalised(withoutLooseEnds(named.replace(/\s+/g, " ").replace(/ ,/g, ",")).trim()),
    TITLE_BYTES,
  );
}

import type { Item } from "../item";

/** A request that comes later than this in a mail is in a log or a pasted document. */
const READ = { usually: 20_000, meeting: 200_000 };

const ATTRIBUTION =
  /^(?:On|Le|Am|El|Il|Op|Em)\s.{5,200}(?:\n.{0,100})?(?:wrote|écrit|schrieb|escribió|scritto|schreef|escreveu).{0,100}:[ \t]*$/m;
const QUOTED_HEADERS =
  /^(?:-{2,} ?Original Message ?-{2,}|_{10,}\s*$|\*?(?:From|Von|De):.*\n\*?(?:Sent|Date|To|Gesendet|Envoyé):)/im;
const FORWARDED = /^(?:-{2,} ?Forwarded message ?-{2,}|Begin forwarded message:)\s*(?:^[\w-]+: .*\n)*/gim;
const SIGNATURE =
  /^(?:-- ?|Sent from my .{1,40}|Get Outlook for .{1,20}|This (?:e-?mail|message)\b.{0,60}\b(?:confidential|intended).*)$/im;
const SIGN_OFF =
  /\n(?:(?:best|kind|warm|many)(?: regards| wishes| thanks)?|regards|cheers|thanks|thank you|sincerely|yours(?: \w+)?|all the best|love)[,.!]?[ \t]*\n(?:.{0,80}(?:\n|$)){1,12}$/i;
const GREETING = /^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|morning)\b[^\n,.!?]{0,30}[,!\n]/i;

/** What its author is saying now: no quoted reply, greeting, signature or footer. */
export function bodyOf({ channel, text }: Item): string {
  const start = text.slice(0, channel === "meeting" ? READ.meeting : READ.usually).replaceAll("’", "'");
  if (channel !== "mail") return start;

  const before = (whole: string, mark: RegExp) => whole.slice(0, mark.exec(whole)?.index);
  // Below a quote that is marked line by line there may be more of the answer.
  const unquoted = before(start.replace(FORWARDED, ""), /^>/m.test(start) ? QUOTED_HEADERS : ATTRIBUTION)
    .replace(ATTRIBUTION, "")
    .replace(/^>.*\n?/gm, "");
  const signed = before(before(unquoted, QUOTED_HEADERS), SIGNATURE).trim();
  const ending = SIGN_OFF.exec(signed)?.[0] ?? "";
  // "Thanks!" is no sign-off when a request follows it.
  const body = /\?|\bplease\b|\bP\.?S\b/i.test(ending)
    ? signed
    : signed.slice(0, signed.length - ending.length);
  return body.replace(GREETING, "").trim();
}

export function subjectOf({ title = "" }: Item): string {
  return title.replace(/^(?:(?:re|fwd?|aw|wg|sv|urgent)\s*:\s*|\[[^\]]{1,30}\]\s*)+/i, "").trim();
}

export function ownWords(item: Item): string {
  return `${item.title ?? ""}\n${bodyOf(item)}`.trim();
}

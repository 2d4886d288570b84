// Mail programs mark quoted and forwarded text in many ways. When in doubt, a line counts as quoted: the cost of that
// is one tap, while the cost of the opposite mistake is that a stranger speaks as the owner.

const MARKED_LINE = /^\s*[>|]/;
/** "Begin forwarded message:", a rule of dashes or underscores, or a caption such as "--- Original Message ---". */
const DIVIDER = /^\s*(?:[-_]{10,}|-{2,}[^-]{3,80}-{2,}|.{0,30}\bforwarded\b.{0,60}[:)]\W{0,2})\s*$/i;
const HEADER_LINE = /^\s*\*{0,2}\p{L}[\p{L} -]{0,20}\*{0,2} ?[:：]/u;
const SENDER_HEADER = /^\s*\*{0,2}(?:from|von|de|da|van|från|fra|od|от|发件人|差出人)\*{0,2} ?[:：]/iu;
/** The end of a line such as "On Monday, Ida <ida@example.org> wrote:", which may have been wrapped. */
const ATTRIBUTION =
  /(?:wrote|writes|écrit|schrieb|escribió|scritto|schreef|escreveu|skrev|\S@\S{1,100}>)[^:：]{0,100}[:：]\s*$/i;
const MAX_MARKER_LENGTH = 400;

/**
 * Splits a text into the runs of lines that its author wrote, and the runs that they quoted or forwarded.
 * `isForward` says that the text is known to pass something on, so that if no mark is found, none of it is the author's.
 */
export function splitQuotedText(text: string, isForward = false): { written: string[]; quoted: string[] } {
  const lines = text.split("\n");
  const cut = lines.findIndex((_, at) => startsUnmarkedQuote(lines, at));
  if (isForward && cut === -1 && !lines.some((line) => MARKED_LINE.test(line)))
    return { written: [], quoted: [text] };

  const runs: { isQuoted: boolean; lines: string[] }[] = [];
  let isInMarkedParagraph = false;
  for (const [at, line] of lines.entries()) {
    // A long quoted line can be wrapped without a new mark, so a quote runs on to the next empty line.
    isInMarkedParagraph = MARKED_LINE.test(line) || (isInMarkedParagraph && line.trim() !== "");
    const isQuoted = isInMarkedParagraph || (cut !== -1 && at >= cut) || isAttribution(line);
    const last = runs.at(-1);
    if (last && (last.isQuoted === isQuoted || line.trim() === "")) last.lines.push(line);
    else runs.push({ isQuoted, lines: [line] });
  }
  const texts = (isQuoted: boolean) =>
    runs.filter((run) => run.isQuoted === isQuoted).map((run) => run.lines.join("\n"));
  return { written: texts(false), quoted: texts(true) };
}

/** Whether everything from this line on is somebody else's, because nothing marks where their text ends. */
function startsUnmarkedQuote(lines: string[], at: number): boolean {
  const line = lines[at] ?? "";
  if (line.length > MAX_MARKER_LENGTH || MARKED_LINE.test(line)) return false;
  if (DIVIDER.test(line)) return true;
  if (SENDER_HEADER.test(line)) return line.includes("@") || HEADER_LINE.test(lines[at + 1] ?? "");
  if (!isAttribution(line)) return false;
  return !MARKED_LINE.test(lines.slice(at + 1, at + 5).find((next) => next.trim()) ?? "");
}

function isAttribution(line: string): boolean {
  return line.length <= MAX_MARKER_LENGTH && ATTRIBUTION.test(line);
}

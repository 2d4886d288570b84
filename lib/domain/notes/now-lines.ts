// Splits the text under a note's Now into its sentences, each of which can become untrue on its own.

/** A stretch of the section's text. */
export interface TextSpan {
  from: number;
  to: number;
}

/** A list item or a line of prose, with the lines that its last sentence wraps onto. */
export interface NowLine extends TextSpan {
  /** What comes before the words: indentation, quote marks and the list marker. */
  marker: string;
  /** A sentence's span leaves out its full stop. A checkbox has none, because it is not a fact. */
  sentences: TextSpan[];
  isUnderSubheading: boolean;
}

const MARKER = /^[ \t>]*(?:(?:[-*+•]|\d{1,9}[.)])(?:[ \t]+|$))?/;
const CHECKBOX = /^\[.\](?:\s|$)/u;
const HEADING = /^#{1,6}(?:\s|$)/;
/** Tables, HTML, embeds, footnotes, callout titles, comments, block ids and rules. */
const NOT_PROSE = /^(?:\||<[a-z/!]|!\[|\[\^[^\]]+\]:|\[!|%%|\$\$|\^[\w-]+$|[-*_= ]*$)/i;
/** Links, code, comments and brackets are matched first, so that a full stop inside them ends nothing. */
const SENTENCE_END =
  /\\.|\[\[[^\]]*\]\]|\[[^[\]]*\]|\([^()]*\)|`[^`]*`|%%.*?%%|<!--.*?-->|\*\*[^*]+\*\*|(?<stop>[.!?]\s+|[。！？]\s*)/gu;
const ABBREVIATION = /(?:^|[\s(])(?:\p{Lu}|\p{L}\.\p{L}|Dr|Mrs?|Ms|Prof|St|No|approx|incl|excl|vs)\.$/u;
/** A line's block id or comment belongs to the line, whatever it comes to say. */
const LINE_TAIL = /(?:\s(?:\^[\w-]+|%%.*%%|<!--.*-->))?\s*$/;

export function splitNowIntoLines(section: string): NowLine[] {
  const lines: NowLine[] = [];
  let [from, isUnderSubheading] = [0, false];
  let closer: RegExp | undefined;
  for (const line of section.split("\n")) {
    const to = from + line.length;
    const marker = MARKER.exec(line)?.[0] ?? "";
    const words = line.slice(marker.length);
    const last = lines.at(-1);
    const follows = last?.to === from - 1;
    const isIndentedCode = /^(?: {4}|\t)\s*$/.test(marker) && !follows;

    if (closer) closer = closer.test(words) ? undefined : closer;
    else if (findBlockCloser(words)) closer = findBlockCloser(words);
    else if (HEADING.test(words)) isUnderSubheading = true;
    else if (!NOT_PROSE.test(words) && !isIndentedCode) {
      const wraps = follows && marker.trim() === "" && isWrapped(section.slice(last.from, last.to), words);
      if (wraps) last.to = to;
      else lines.push({ from, to, marker, sentences: [], isUnderSubheading });
    }
    from = to + 1;
  }
  return lines.map((line) => ({ ...line, sentences: splitSentences(section, line) }));
}

/** If a line opens a block of code, maths or comment, returns the pattern of the line that closes it. */
function findBlockCloser(words: string): RegExp | undefined {
  const fence = /^(?:`{3,}(?!.*`)|~{3,})/.exec(words)?.[0];
  if (fence) return new RegExp(String.raw`^${fence}+\s*$`);
  if (/^%%(?!.*%%)/.test(words)) return /%%/;
  if (/^\$\$(?!.*\$\$)/.test(words)) return /\$\$/;
  return /^<!--(?!.*-->)/.test(words) ? /-->/ : undefined;
}

/** People also write one fact to a line without bullets, so only a long line is taken to go on in the next. */
function isWrapped(above: string, words: string): boolean {
  return above.length >= 60 && !/[.!?:]\s*$/.test(above) && /^[\p{Ll}\d]/u.test(words);
}

function splitSentences(section: string, line: NowLine): TextSpan[] {
  const start = line.from + line.marker.length;
  const words = section.slice(start, line.to).replace(LINE_TAIL, "");
  if (CHECKBOX.test(words)) return [];
  const breaks = [...words.matchAll(SENTENCE_END)]
    .filter(
      ({ groups, index }) =>
        groups?.stop && !ABBREVIATION.test(words.slice(Math.max(0, index - 8), index + 1)),
    )
    .map((match) => match.index + match[0].length);
  return [0, ...breaks].flatMap((from, at) => {
    const sentence = words
      .slice(from, breaks[at])
      .trimEnd()
      .replace(/(?<!\\)[.。]$/, "");
    return sentence ? { from: start + from, to: start + from + sentence.length } : [];
  });
}

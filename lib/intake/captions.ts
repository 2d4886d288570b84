import type { Item } from "@/lib/domain/routing/item";
import { distinct } from "@/lib/domain/values";
import { digestOf, type Source, timeOf, titleInName, unreadable } from "./source";

export interface Caption {
  speaker: string | undefined;
  text: string;
}

/** Looser than either standard: Teams leaves out leading zeros. */
const TIMING = /^\s*(?:\d+:){1,2}\d+(?:[.,]\d+)?\s*-->\s*(?:\d+:){1,2}\d+/;
const HALF_A_TIMING = /\n\n(?:\S+\n)?\d+:[\d:.,]*(?: -{0,2}>? ?\d*:?)?$/;
const NAME_LABEL = /^(\p{Lu}[\p{L}\p{M}.'’-]*(?: [\p{Lu}\d][\p{L}\p{M}\d.'’-]*){0,3}): /u;
const ANY_LABEL = /^(\p{L}[^\s:]{0,40}(?: [^\s:]{1,40}){0,4}): /u;
const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  nbsp: " ",
  quot: '"',
  apos: "'",
  lrm: "",
  rlm: "",
};

export function readCaptions(text: string, source: Source): Item[] {
  const channel = source.channel ?? "meeting";
  const whole = text.replace(HALF_A_TIMING, "");
  const captions = parseCaptions(whole);
  if (captions.length === 0)
    return [unreadable(source, channel, "The transcript is empty: it has no captions.", text)];

  // A speaker's run of captions is one paragraph.
  const turns: Caption[] = [];
  for (const caption of captions) {
    const last = turns.at(-1);
    if (last && last.speaker === caption.speaker && (last.speaker !== undefined || last.text.length < 500))
      last.text += ` ${caption.text}`;
    else turns.push({ ...caption });
  }
  const said = turns
    .map(({ speaker, text: words }) => (speaker ? `${speaker}: ${words}` : words))
    .join("\n\n");
  const speakers = distinct(turns.flatMap(({ speaker }) => speaker ?? [])).slice(0, 1000);
  return [
    {
      channel,
      externalId: digestOf(said),
      occurredAt: timeOf(source),
      title: titleInName(source),
      text: said,
      speakers,
      origin: source.name,
      problem: whole === text ? undefined : "The transcript is cut off before its end.",
    },
  ];
}

/** WebVTT and SubRip alike. */
export function parseCaptions(text: string): Caption[] {
  const captions = cuesIn(text).flatMap((cue) => cue.split(/(?=<v[ .])/).flatMap(captionOf));
  // Zoom writes the name in the text. Where nearly every caption has one, it need not look like a name.
  const labelled = captions.filter(({ text: said }) => ANY_LABEL.test(said)).length;
  const label = labelled > 1 && labelled >= captions.length * 0.8 ? ANY_LABEL : NAME_LABEL;
  return captions.map((caption) => {
    const [written = "", name] = caption.speaker === undefined ? (label.exec(caption.text) ?? []) : [];
    return name ? { speaker: name, text: caption.text.slice(written.length) } : caption;
  });
}

/** What is under each timing line, without the header, the notes and the cues' names. */
function cuesIn(text: string): string[] {
  const lines = text.split("\n").map((line) => line.trim());
  const cues: string[][] = [];
  let cue: string[] | undefined;
  for (const [index, line] of lines.entries()) {
    const startsBlock = lines[index - 1] === "";
    const isName = TIMING.test(lines[index + 1] ?? "") && (startsBlock || /^\d+$/.test(line));
    if (TIMING.test(line)) cues.push((cue = []));
    else if (startsBlock && /^(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)/.test(line)) cue = undefined;
    // Words after a blank line are still the cue's. Bare figures there are the next one's number.
    else if (line !== "" && !isName && !(startsBlock && /^\d+$/.test(line))) cue?.push(line);
  }
  return cues.map((said) => said.join("\n"));
}

function captionOf(marked: string): Caption[] {
  const voice = /^<v(?:\.[^\s>]*)? ([^>]+)>/.exec(marked)?.[1];
  const text = unescaped(
    marked.replace(/<\/?(?:[vcibu]|lang|ruby|rt|font|\d[\d:.]*)(?:[ .][^<>]*)?>|\{\\\w+\}/gi, ""),
  )
    .replace(/\s+/g, " ")
    .trim();
  return text ? [{ speaker: voice && unescaped(voice).trim(), text }] : [];
}

function unescaped(text: string): string {
  return text.replace(
    /&(?:(amp|lt|gt|nbsp|quot|apos|lrm|rlm)|#(\d{1,6}|x[\da-fA-F]{1,5}));/g,
    (_, name: string | undefined, code: string) =>
      name ? (ENTITIES[name] ?? "") : String.fromCodePoint(Number(`0${code}`)),
  );
}

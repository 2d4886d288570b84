import type { Item } from "@/lib/domain/routing/item";
import { distinct } from "@/lib/domain/values";
import { digestOf, type Source, timeOf, titleInName, unreadable } from "./source";

export interface Caption {
  speaker: string | undefined;
  text: string;
}

/** Looser than either standard: Teams leaves out leading zeros. */
const TIMING = /^\s*(?:\d+:){1,2}\d+(?:[.,]\d+)?\s*-->\s*(?:\d+:){1,2}\d+/;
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
  const captions = parseCaptions(text);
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
    },
  ];
}

/** WebVTT and SubRip alike. Whatever is not under a timing line is a header, a note or a cue's name. */
export function parseCaptions(text: string): Caption[] {
  const lines = text.split("\n").map((line) => line.trim());
  const cues: string[][] = [];
  let cue: string[] | undefined;
  for (const [index, line] of lines.entries()) {
    if (TIMING.test(line)) cues.push((cue = []));
    else if (line === "") cue = cue?.length === 0 ? cue : undefined;
    else if (!(TIMING.test(lines[index + 1] ?? "") && (/^\d+$/.test(line) || lines[index - 1] === "")))
      cue?.push(line);
  }
  return cues.flatMap((said) =>
    said
      .join("\n")
      .split(/(?=<v[ .])/)
      .flatMap(captionOf),
  );
}

function captionOf(marked: string): Caption[] {
  const voice = /^<v(?:\.[^\s>]*)? ([^>]+)>/.exec(marked)?.[1];
  const plain = unescaped(
    marked.replace(/<\/?(?:[vcibu]|lang|ruby|rt|font|\d[\d:.]*)(?:[ .][^<>]*)?>|\{\\\w+\}/gi, ""),
  )
    .replace(/\s+/g, " ")
    .trim();
  // Zoom writes the name in the text.
  const [label = "", name] = voice
    ? []
    : (/^(\p{Lu}[\p{L}.'-]*(?: [\p{Lu}\d][\p{L}.'-]*){0,3}): /u.exec(plain) ?? []);
  const text = plain.slice(label.length);
  return text ? [{ speaker: voice ? unescaped(voice).trim() : name, text }] : [];
}

function unescaped(text: string): string {
  return text.replace(
    /&(?:(amp|lt|gt|nbsp|quot|apos|lrm|rlm)|#(\d{1,5}));/g,
    (_, name: string | undefined, code: string) =>
      name ? (ENTITIES[name] ?? "") : String.fromCodePoint(Number(code)),
  );
}

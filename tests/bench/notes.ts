import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

const SYLLABLES = "ka ri to men sol ur be di an vo li pra ste no ga fe mu ter os qui ba len cho wy".split(
  " ",
);
const WORDS = 50_000;

/** The word at a rank of frequency. Common ones are short, as in a language. */
export function word(rank: number): string {
  const digits = [...(rank + SYLLABLES.length).toString(SYLLABLES.length)];
  return digits.map((digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)]).join("");
}

export function nameOf(note: number): string {
  return `${word(100 + (note % 5000))} ${word(7 + ((note * 31) % 9000))} ${note}`;
}

export function pathOf(note: number): string {
  return `Area ${note % 20}/Topic ${note % 300}/${nameOf(note)}.md`;
}

/** What a note says about days: its `type`, further properties, and the day of its open checkbox. */
export type Dates = (note: number) => { type?: string; properties?: string; dueOn: string };

const IN_MARCH: Dates = (note) => ({ dueOn: `2027-03-0${1 + (note % 9)}` });

/** The same every time: properties, headings, links, tags, checkboxes, code, and a tenth with Chinese. Gives the bytes. */
export function writeNotes(root: string, count: number, datesOf = IN_MARCH): number {
  let state = 4870;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  // Zipf's law, near enough.
  const skewed = (range: number) => Math.floor(range ** random()) - 1;
  const vocabulary = Array.from({ length: WORDS }, (_, rank) => word(rank));
  const words = (length: number) => Array.from({ length }, () => vocabulary[skewed(WORDS)]).join(" ");
  const link = () => `[[${nameOf(skewed(count))}]]`;
  const chinese = () =>
    Array.from({ length: 120 }, () => String.fromCodePoint(0x4e00 + skewed(3000))).join("");
  const paragraph = () => `${words(30)} ${link()}, ${words(25)} #${vocabulary[skewed(200)]} **${words(2)}**.`;

  let bytes = 0;
  for (let note = 0; note < count; note++) {
    const { type = word(note % 6), properties = "", dueOn } = datesOf(note);
    const text = [
      `---\ntype: ${type}\n${properties}created: 2026-0${1 + (note % 9)}-1${note % 10}\ntags: [${word(note % 40)}, ${word(note % 77)}]\nup: "${link()}"\naliases:\n  - ${words(2)}\n---`,
      `# ${nameOf(note)}`,
      ...Array.from({ length: 3 + (note % 8) }, paragraph),
      note % 10 === 0 ? chinese() : `\`\`\`sh\n${words(8)}\n\`\`\``,
      `## Now\n- [ ] ${words(7)} 📅 ${dueOn}\n- [x] ${words(6)}`,
      `## Log\n${Array.from({ length: 3 }, () => `- 2026-11-02 ${words(10)}`).join("\n")}\n`,
    ].join("\n\n");
    const file = path.join(root, pathOf(note));
    if (note < 300) mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}

import { expect, test } from "vitest";
import { capture, mail, meeting, planOf, voice } from "./score";

const MEGABYTE = 1_000_000;
/** Far above what any of these takes, and far below what a pattern that backtracks would. */
const PATIENCE = 15_000;

const repeated = (unit: string) => unit.repeat(MEGABYTE / unit.length);
const speakers = Array.from({ length: 20_000 }, (_, at) => `Aa B${at}: can you send it`).join("\n");

test.each([
  ...["a", " ", "\n", "a@", ", ", "really ", "Dr. ", "On 1 wrote ", "need to call Sam and "].map(repeated),
  speakers,
])("a huge, repetitive text gives a small plan in good time (%#)", { timeout: PATIENCE }, (filler) => {
  const text = `I need to send, can you send ${filler}x`;
  const header = filler.slice(0, 1000);
  const crowd = mail(header, header, text, { to: Array<string>(100).fill(header) });
  for (const item of [voice(text), capture(text), meeting("Call", text), crowd])
    expect(JSON.stringify(planOf(item)).length).toBeLessThan(20_000);
});

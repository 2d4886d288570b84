import type { TestParticipant } from "./test-app";

let count = 0;

/** Files a voice note that says each step's quote, by a plan of those steps. */
export function fileSteps(
  who: TestParticipant,
  steps: { quote: string; [field: string]: unknown }[],
  item = {},
) {
  const text = steps.map(({ quote }) => quote).join(". ");
  return who("fileItem", {
    item: { channel: "voice", externalId: `note ${++count}`, text, ...item },
    plan: { title: "A voice note", summary: "Several things.", steps },
  });
}

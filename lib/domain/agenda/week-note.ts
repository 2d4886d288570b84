import type { Folders } from "../notes/layout";
import { asText } from "../text";
import { spellDay, type Week } from "./days";
import type { Day } from "./time";

interface Recorded {
  week: Week;
  focus: string;
  days: { on: Day; items: { title: string; ref?: string | undefined; done?: boolean | undefined }[] }[];
}

export function weekNotePath({ weeks }: Folders, week: Week): string {
  return `${weeks}/${week.slice(0, 4)}/${week}.md`;
}

/** It has no checkboxes, so that nothing in it is taken for work that is still to do. */
export function weekNoteText({ week, focus, days }: Recorded, origin: string): string {
  const sections = days
    .filter(({ items }) => items.length > 0)
    .map(({ on, items }) => {
      const lines = items.map(({ title, ref, done }) => {
        const link = ref ? ` ([${ref}](${origin}/${ref.charAt(0).toLowerCase()}/${ref}))` : "";
        return `- ${done ? "Done: " : ""}${asText(title)}${link}`;
      });
      return `## ${spellDay(on)}\n\n${lines.join("\n")}`;
    });
  return [`# ${week}`, focus && `Focus: ${asText(focus)}`, ...sections].filter(Boolean).join("\n\n");
}

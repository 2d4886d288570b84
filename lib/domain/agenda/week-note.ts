import type { VaultFolderLayout } from "../notes/layout";
import { escapeMarkdown } from "../text";
import { formatFullDate, type IsoWeek } from "./days";
import type { Day } from "./time";

interface WeekNoteData {
  week: IsoWeek;
  focus: string;
  days: { on: Day; items: { title: string; ref?: string; dueAt?: string; done?: boolean }[] }[];
}

export function weekNotePath({ weeks }: VaultFolderLayout, week: IsoWeek): string {
  return `${weeks}/${week.slice(0, 4)}/${week}.md`;
}

/** Renders a week's note as Markdown. It uses no checkboxes, so that no line is mistaken for an open task. */
export function renderWeekNote({ week, focus, days }: WeekNoteData, origin: string): string {
  const sections = days
    .filter(({ items }) => items.length > 0)
    .map(({ on, items }) => {
      const lines = items.map(({ title, ref, dueAt, done }) => {
        const link = ref ? ` ([${ref}](${origin}/${ref.charAt(0).toLowerCase()}/${ref}))` : "";
        return `- ${done ? "Done: " : ""}${dueAt ? `${dueAt} ` : ""}${escapeMarkdown(title)}${link}`;
      });
      return `## ${formatFullDate(on)}\n\n${lines.join("\n")}`;
    });
  return [`# ${week}`, focus && `Focus: ${escapeMarkdown(focus)}`, ...sections].filter(Boolean).join("\n\n");
}

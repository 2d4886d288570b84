import type { Instant } from "../agenda/time";
import { safeName } from "../notes/edit";
import { asText } from "../text";
import type { CardKind } from "../work/card";

/** Private work is named by its ref alone in a redacted export. */
export interface CardMention {
  ref: string;
  title?: string;
}

export interface Remark {
  by: string;
  at: Instant;
  text: string;
}

/** A case or a task in words, with nothing that needs Docket to be understood. */
export interface CardRecord extends Required<CardMention> {
  type: CardKind;
  /** Those that it does not have are left out. */
  properties: Record<string, string | string[]>;
  summary: string;
  case: CardMention | null;
  tasks: CardMention[];
  dependsOn: CardMention[];
  notes: string[];
  lists: { heading: string; lines: { text: string; done: boolean }[] }[];
  definitionOfDone: string[];
  comments: Remark[];
  submissions: (Remark & {
    outcome: string;
    verification: string;
    evidence: { type: string; location: string; description: string; check: string }[];
    reviews: (Remark & { decision: string })[];
  })[];
  history: { at: Instant; by: string; type: string }[];
}

export function recordPath({ ref, title = "" }: CardMention): string {
  return `${ref.startsWith("C") ? "Cases" : "Tasks"}/${[ref, title && safeName(title)].filter(Boolean).join(" ")}.md`;
}

export function linkTo(card: CardMention, from: string): string {
  const target = encodeURI(recordPath(card)).replace(
    /[()#?]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return card.title === undefined ? card.ref : `[${card.ref} ${asText(card.title)}](${from}${target})`;
}

/** What follows a note's properties. Texts that were written as Markdown stay so, and are quoted. */
export function recordMarkdown(record: CardRecord): string {
  const section = (heading: string, parts: string[], gap = "\n") =>
    parts.length > 0 && `## ${heading}\n\n${parts.join(gap)}`;
  const links = (cards: CardMention[]) => cards.map((card) => `- ${linkTo(card, "../")}`);
  const quoted = (text: string) => text.replace(/^/gm, "> ");
  const said = ({ by, at, text }: Remark, did: string) =>
    [`**${asText(by)}** ${did}, ${at.slice(0, 10)}`, text && quoted(text)].filter(Boolean).join("\n\n");
  const submissions = record.submissions.flatMap((one) => [
    said(one, `submitted it as ${one.outcome}`),
    `Verified by: ${asText(one.verification)}`,
    one.evidence
      .map(
        ({ type, location, description, check }) =>
          `- ${asText(`${description} (${[type, location, check].filter(Boolean).join(", ")})`)}`,
      )
      .join("\n"),
    ...one.reviews.map((review) => said(review, `decided: ${review.decision.replace("_", " ")}`)),
  ]);
  const parts = [
    `# ${asText(record.title)}`,
    record.case && `Part of ${linkTo(record.case, "../")}.`,
    record.summary,
    section("Tasks", links(record.tasks)),
    section("Depends on", links(record.dependsOn)),
    section(
      "Done when",
      record.definitionOfDone.map((clause) => `- ${asText(clause)}`),
    ),
    ...record.lists.map(({ heading, lines }) =>
      section(
        asText(heading),
        lines.map(({ text, done }) => `- [${done ? "x" : " "}] ${asText(text)}`),
      ),
    ),
    section(
      "Notes",
      record.notes.map((path) => `- [[${path.replace(/\.md$/i, "")}]]`),
    ),
    section("Work", submissions.filter(Boolean), "\n\n"),
    section(
      "Comments",
      record.comments.map((comment) => said(comment, "wrote")),
      "\n\n",
    ),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { NoteContent } from "@/lib/domain/notes/note";
import { TEMPLATE_PLACEHOLDER } from "@/lib/domain/notes/properties";

// A sensitivity that cannot be understood may have been meant to hide the note. Such a note is therefore treated as
// restricted, and the vault check explains why.

type SensitivityResult = Pick<NoteContent, "sensitivity" | "problem">;
type ParsedNote = Pick<NoteContent, "properties" | "problem" | "body" | "bodyLine"> & { yaml: string };

export const NOTE_RESTRICTED_MESSAGE = "The note is restricted until that is mended.";

/** Matches a `sensitivity:` key at the start of a line, whatever its value. */
const SENSITIVITY_KEY = /^[ \t]*["']?sensitivity["']?[ \t]*:/im;
/** Matches a line that gives a level above normal to a key that is `sensitivity` or looks like a misspelling of it. */
const SENSITIVITY_LIKE_LINE =
  /^[ \t]*["']?sens\w*["']?[ \t]*::?[ \t"'[]*(?:private|(?:highly[ _-])?restricted)[ \t"'\]]*$/im;
/**
 * Matches a frontmatter fence that is not at the very start: it follows blank lines or a wrongly decoded byte-order
 * mark.
 */
const MISPLACED_OPENING_FENCE = /^(?:\s|ï»¿)*-{3,}[ \t]*\n/;
const LINES_TO_SCAN = 30;

export function readNoteSensitivity({
  yaml,
  properties,
  problem,
  body,
  bodyLine,
}: ParsedNote): SensitivityResult {
  const unclear = (detail: string, text: string, line: number): SensitivityResult => ({
    sensitivity: /highly[\W_]*restricted/i.test(text) ? "highly_restricted" : "restricted",
    problem: { rule: "bad_frontmatter", detail: `${detail} ${NOTE_RESTRICTED_MESSAGE}`, line },
  });
  if (problem) {
    // A template is often invalid YAML until its placeholders are filled in, so it is restricted only if it mentions
    // sensitivity.
    const isBareTemplate =
      TEMPLATE_PLACEHOLDER.test(yaml) && !SENSITIVITY_KEY.test(yaml) && !SENSITIVITY_LIKE_LINE.test(yaml);
    return isBareTemplate
      ? { sensitivity: "normal", problem: null }
      : unclear(problem.detail, yaml, problem.line);
  }

  const values = Object.entries(properties).flatMap(([name, value]) =>
    name.trim().toLowerCase() === "sensitivity" ? [value] : [],
  );
  if (values.length > 0) {
    const level = values.length === 1 ? parseLevel(values[0]) : undefined;
    if (level) return { sensitivity: level, problem: null };
    const said = JSON.stringify(values).slice(1, -1);
    const detail =
      values.length > 1
        ? "Its sensitivity is given more than once."
        : `Its sensitivity is ${values[0] === null ? "empty" : said.slice(0, 80)}, and must be one of ${SENSITIVITIES.join(", ")}.`;
    return unclear(detail, said, 2 + (countLinesBeforeMatch(SENSITIVITY_KEY, yaml) ?? 0));
  }

  const misnamed = countLinesBeforeMatch(SENSITIVITY_LIKE_LINE, yaml);
  if (misnamed !== undefined)
    return unclear('That level counts only under the name "sensitivity", unindented.', yaml, 2 + misnamed);

  const opening = MISPLACED_OPENING_FENCE.exec(body)?.[0];
  const head = opening
    ? opening + (body.slice(opening.length).split(/^(?:---|```|~~~)/m, 1)[0] ?? "")
    : (body
        .split("\n", LINES_TO_SCAN)
        .join("\n")
        .split(/^(?:```|~~~)/m, 1)[0] ?? "");
  const misplaced =
    (opening ? countLinesBeforeMatch(SENSITIVITY_KEY, head) : undefined) ??
    countLinesBeforeMatch(SENSITIVITY_LIKE_LINE, head);
  return misplaced === undefined
    ? { sensitivity: "normal", problem: null }
    : unclear(
        'Its sensitivity is outside the properties, which start on the first line with "---" and end with another.',
        head,
        bodyLine + misplaced,
      );
}

function parseLevel(value: unknown): Sensitivity | undefined {
  const name = typeof value === "string" ? value.trim().toLowerCase().replace(/[ -]/, "_") : undefined;
  return SENSITIVITIES.find((level) => level === name);
}

function countLinesBeforeMatch(pattern: RegExp, text: string): number | undefined {
  const at = text.search(pattern);
  return at === -1 ? undefined : text.slice(0, at).split("\n").length - 1;
}

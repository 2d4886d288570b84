export interface DiffLine {
  text: string;
  kind: "added" | "removed" | "kept" | "gap";
  /** The line number in the new file or, for a removed line, in the old file. */
  number?: number;
}

export interface DiffFile {
  name: string;
  /** Git's notes about the whole file, such as that it is new or binary. */
  remarks: string[];
  lines: DiffLine[];
}

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const LINE_KIND_BY_PREFIX = { "+": "added", "-": "removed", " ": "kept" } as const;

/**
 * Parses git's diff output into a commit message and files. The text may be truncated anywhere, so
 * unrecognised lines are kept as they are.
 */
export function parseGitDiff(text: string): { message: string; files: DiffFile[] } {
  const lead: string[] = [];
  const files: DiffFile[] = [];
  let at: { old: number; new: number } | undefined;
  for (const line of text.replace(/\n$/, "").split("\n")) {
    const file = files.at(-1);
    const hunk = HUNK_HEADER.exec(line);
    if (line.startsWith("diff --")) {
      files.push({ name: / "?b\/(.*?)"?$/.exec(line)?.[1] ?? line, remarks: [], lines: [] });
      at = undefined;
    } else if (!file) lead.push(line);
    else if (hunk) {
      at = { old: Number(hunk[1]), new: Number(hunk[2]) };
      file.lines.push({ text: line, kind: "gap" });
    } else if (at) file.lines.push(toNumberedLine(line, at));
    else if (!/^(index|---|\+\+\+) /.test(line)) file.remarks.push(line.replace(/ file mode \d+$/, " file"));
  }
  // Git indents the lines of the commit message by four spaces.
  return {
    message: lead.flatMap((line) => (line.startsWith("    ") ? line.slice(4) : [])).join("\n"),
    files,
  };
}

function toNumberedLine(text: string, at: { old: number; new: number }): DiffLine {
  const kind = (LINE_KIND_BY_PREFIX as Partial<Record<string, DiffLine["kind"]>>)[text.charAt(0)];
  if (!kind) return { text, kind: "gap" };
  const number = kind === "removed" ? at.old : at.new;
  if (kind !== "added") at.old++;
  if (kind !== "removed") at.new++;
  return { text, kind, number };
}

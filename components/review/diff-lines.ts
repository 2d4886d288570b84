export interface DiffLine {
  text: string;
  kind: "added" | "removed" | "kept" | "gap";
  /** In the new file, or in the old one for a line that was removed. */
  number?: number;
}

export interface DiffFile {
  name: string;
  /** What is said of the file as a whole, such as that it is new, or binary. */
  remarks: string[];
  lines: DiffLine[];
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const KINDS = { "+": "added", "-": "removed", " ": "kept" } as const;

/** Reads what git prints. The text may have been cut anywhere, so a line that is not understood is kept as it is. */
export function readDiff(text: string): { message: string; files: DiffFile[] } {
  const lead: string[] = [];
  const files: DiffFile[] = [];
  let at: { old: number; new: number } | undefined;
  for (const line of text.replace(/\n$/, "").split("\n")) {
    const file = files.at(-1);
    const hunk = HUNK.exec(line);
    if (line.startsWith("diff --")) {
      files.push({ name: / "?b\/(.*?)"?$/.exec(line)?.[1] ?? line, remarks: [], lines: [] });
      at = undefined;
    } else if (!file) lead.push(line);
    else if (hunk) {
      at = { old: Number(hunk[1]), new: Number(hunk[2]) };
      file.lines.push({ text: line, kind: "gap" });
    } else if (at) file.lines.push(numbered(line, at));
    else if (!/^(index|---|\+\+\+) /.test(line)) file.remarks.push(line.replace(/ file mode \d+$/, " file"));
  }
  // The commit's message is what git indents.
  return {
    message: lead.flatMap((line) => (line.startsWith("    ") ? line.slice(4) : [])).join("\n"),
    files,
  };
}

function numbered(text: string, at: { old: number; new: number }): DiffLine {
  const kind = (KINDS as Partial<Record<string, DiffLine["kind"]>>)[text.charAt(0)];
  if (!kind) return { text, kind: "gap" };
  const number = kind === "removed" ? at.old : at.new;
  if (kind !== "added") at.old++;
  if (kind !== "removed") at.new++;
  return { text, kind, number };
}

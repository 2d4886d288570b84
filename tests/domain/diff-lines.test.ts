import { expect, test } from "vitest";
import { parseGitDiff } from "@/components/review/diff-lines";

const COMMIT = `commit 8b82d2c
Author: Mason <mason@example.invalid>

    Sort the sailings

    By their hour.
---
 a.sql | 2 +-

diff --git a/a.sql b/a.sql
index 1..2 100644
--- a/a.sql
+++ b/a.sql
@@ -7,3 +9,3 @@ select
 kept
--- a comment
+++ i;
 diff --git a/not b/a file
\\ No newline at end of file
diff --git a/map.png b/map.png
new file mode 100644
Binary files /dev/null and b/map.png differ
`;

test("a commit gives its message, and its files with numbered lines, whatever those look like", () => {
  const { message, files } = parseGitDiff(COMMIT);
  expect(message).toBe("Sort the sailings\nBy their hour.");
  expect(files.map(({ name, remarks }) => [name, remarks])).toEqual([
    ["a.sql", []],
    ["map.png", ["new file", "Binary files /dev/null and b/map.png differ"]],
  ]);
  expect(files[0]!.lines.map(({ kind, number }) => [kind, number])).toEqual([
    ["gap", undefined],
    ["kept", 9],
    ["removed", 8],
    ["added", 10],
    ["kept", 11],
    ["gap", undefined],
  ]);
});

test("a diff that was cut short keeps the mark that says so", () => {
  const { files } = parseGitDiff(`${COMMIT.slice(0, COMMIT.indexOf("+++ i"))}\n…`);
  expect(files[0]!.lines.at(-1)).toEqual({ text: "…", kind: "gap" });
});

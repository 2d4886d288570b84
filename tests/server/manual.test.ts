import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { CLEAN_ENV, expectOk, ROOT } from "../support/server";

describe.each([
  ["agents.md", ["submitted", "submitted", "submitted"]],
  ["daily.md", ["closed", "ready", "ready"]],
  ["time.md", ["ready", "cancelled", "ready"]],
])("in a new Docket", (name, statuses) => {
  const server = useSharedServer({ "Projects/Kitchen.md": "## Worktops\nOak, oiled." });

  test(`every command in ${name} runs`, async () => {
    const page = readFileSync(path.join(ROOT, "docs", name), "utf8");
    const script = [...page.matchAll(/```sh\n(.*?)```/gs)].map((block) => block[1]).join("\n");
    const PATH = `${path.join(ROOT, "bin", "path")}:${process.env.PATH}`;
    execFileSync("bash", ["-eo", "pipefail", "-c", script.replaceAll("http://localhost:4870", server.url)], {
      env: { ...CLEAN_ENV, DOCKET_HOME: server.home, PATH },
      cwd: path.dirname(server.vault),
      stdio: "pipe",
    });

    const { items } = await expectOk(server.key("GET", "/tasks"));
    expect(items.map(({ status }: any) => status)).toEqual(statuses);
  });
});

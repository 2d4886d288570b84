import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { listHomeFolderWarnings } from "@/lib/runtime/home";
import { openTestApp } from "../support/test-app";

test("git takes nothing from a home in its tree, new or old, and Docket warns of what it took before", async () => {
  const app = await openTestApp();
  const git = (...args: string[]) => execFileSync("git", ["-C", app.folder, ...args], { encoding: "utf8" });
  const added = () => (git("add", "-A"), git("ls-files"));
  git("init", "--quiet");
  await app.owner("takeBackup");
  expect([added(), listHomeFolderWarnings(app.home)]).toEqual(["", []]);

  await app.restart(() => rmSync(path.join(app.home.folder, ".gitignore")));
  expect(added()).toBe("");

  git("add", "--force", app.home.ledger);
  expect(listHomeFolderWarnings(app.home)).toEqual([expect.stringContaining("git rm -r --cached")]);
});

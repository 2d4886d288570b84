import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createNodeServiceJob } from "@/lib/integrations/service/job";
import { createLaunchdManager } from "@/lib/integrations/service/launchd";
import type { ServiceJob } from "@/lib/integrations/service/manager";
import { createSystemdManager } from "@/lib/integrations/service/systemd";
import { createTempFolder, writeFiles } from "../support/folders";

const AWKWARD = String.raw`/Zoë's "50%h" & <$USER> a\b`;
const JOB: ServiceJob = {
  command: ["/my tools/node", "--home", AWKWARD],
  searchPath: `${AWKWARD}:/bin`,
  outputFile: `${AWKWARD}/out`,
};

test("a unit escapes each path as its own line is read", () => {
  expect(createSystemdManager("docket").render(JOB).split("\n")).toEqual(
    expect.arrayContaining([
      String.raw`ExecStart="/my tools/node" "--home" "/Zoë's \"50%%h\" & <$$USER> a\\b"`,
      String.raw`Environment="PATH=/Zoë's \"50%%h\" & <$USER> a\\b:/bin"`,
      String.raw`StandardOutput=truncate:/Zoë's "50%%h" & <$USER> a\b/out`,
      "Restart=always",
      "WantedBy=default.target",
    ]),
  );
});

test("a Node whose path systemd would refuse is started through env", () => {
  expect(createSystemdManager("docket").render({ ...JOB, command: ["/o'neil/node"] })).toContain(
    `ExecStart="/usr/bin/env" "/o'neil/node"\n`,
  );
});

test("a property list escapes each path as XML", () => {
  const text = createLaunchdManager("docket").render(JOB).replace(/>\s+</g, "><");
  const escaped = String.raw`/Zoë's "50%h" &amp; &lt;$USER&gt; a\b`;
  for (const part of [
    "<key>Label</key><string>local.docket</string>",
    `<array><string>/my tools/node</string><string>--home</string><string>${escaped}</string></array>`,
    `<key>PATH</key><string>${escaped}:/bin</string>`,
    `<key>StandardErrorPath</key><string>${escaped}/out</string>`,
    "<key>RunAtLoad</key><true/><key>KeepAlive</key><true/>",
  ])
    expect(text).toContain(part);
});

test("a path with a line break is refused by name", () => {
  expect(() => createNodeServiceJob(["--home", "/a\nb"], "/out")).toThrow(
    String.raw`"/a\nb", which has a control character`,
  );
});

test("the job's PATH keeps the user's own folders, and gains Node's and the usual ones", () => {
  const PATH = "/app/node_modules/.bin:.:/mine::/bad\n:/usr/bin";
  expect(createNodeServiceJob([], "/out", "/node/bin/node", PATH).searchPath).toBe(
    "/mine:/usr/bin:/node/bin:/opt/homebrew/bin:/usr/local/bin:/bin:/usr/sbin:/sbin",
  );
});

test("Homebrew's Node is named by the link that outlasts an upgrade, if that leads to it", () => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  writeFiles(folder, { "Cellar/node/22.1/bin/node": "", "Cellar/node/20.1/bin/node": "", "opt/.keep": "" });
  symlinkSync("../Cellar/node/22.1", path.join(folder, "opt/node"));
  const programFor = (version: string) =>
    createNodeServiceJob([], "/out", `${folder}/Cellar/node/${version}/bin/node`).command[0];
  expect(programFor("22.1")).toBe(`${folder}/opt/node/bin/node`);
  expect(programFor("20.1")).toBe(`${folder}/Cellar/node/20.1/bin/node`);
});

import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openDesk, refusedAs } from "../support/desk";
import { writeFiles } from "../support/folders";
import { EVIDENCE, ready, review, work } from "../support/work";

async function scene(fields = {}) {
  const desk = await openDesk({
    notes: {
      "Spoons.md": "## Count\nTwelve\n## Log\n",
      "scan.png": "png",
      "Scans/fork.png": "png",
      "Teeth.md": "---\nsensitivity: restricted\n---\n",
    },
  });
  const folder = writeFiles(path.join(desk.folder, "work"), {
    "report.txt": "Twelve\n",
    ".ssh/key": "secret",
  });
  await desk.owner("updateSettings", { evidenceFolders: [folder] });
  const ant = await desk.agent("Ant");
  const taskId = await ready(desk.owner, fields);
  const { id } = await ant("claimTask", { id: taskId });
  const offer = (type: string, location: string, more = {}) =>
    ant("addEvidence", { id, ...EVIDENCE, type, location, ...more });
  return { desk, owner: desk.owner, ant, folder, offer };
}

describe("a file", () => {
  test("is checked where the owner allows, and nowhere else", async () => {
    const { desk, folder, offer } = await scene();
    symlinkSync(desk.home.ownerKey, path.join(folder, "link.txt"));
    const sha256 = hash("sha256", "Twelve\n");
    const rows: [string, string | undefined, string][] = [
      [`${folder}/report.txt`, undefined, "passed"],
      [`file://${folder}/report.txt`, `sha256:${sha256.toUpperCase()}`, "passed"],
      ["scan.png", undefined, "passed"],
      [`${folder}/report.txt`, "0".repeat(64), "failed"],
      [`${folder}/gone.txt`, undefined, "failed"],
      [folder, undefined, "failed"],
      [`${desk.vault}/Teeth.md`, undefined, "failed"],
      ["Scans/knife.png", undefined, "failed"],
      ["report.txt", undefined, "unchecked"],
      ["out/report.txt", undefined, "unchecked"],
      ["../work/../home/owner.key", undefined, "unchecked"],
      [`${folder}/.ssh/key`, undefined, "unchecked"],
      [`${folder}/link.txt`, undefined, "unchecked"],
      [`${folder}/../home/owner.key`, undefined, "unchecked"],
    ];
    for (const [location, digest, check] of rows) {
      const evidence = await offer("file", location, { digest });
      expect(evidence.check, location).toBe(check);
      if (check === "unchecked")
        expect((await desk.owner("getEvidence", { id: evidence.id })).preview).toBeNull();
    }
  });

  test("that is not there does not count", async () => {
    const { owner, ant, folder } = await scene();
    const evidence = [{ ...EVIDENCE, type: "file", location: `${folder}/gone.txt` }];
    expect(await refusedAs(work(ant, await ready(owner, { requiredEvidence: ["file"] }), { evidence }))).toBe(
      "evidence_missing",
    );
  });

  test("can still be opened after its folder is cleaned up, unless the task is restricted", async () => {
    const { owner, folder, offer } = await scene();
    const { id } = await offer("file", `${folder}/report.txt`);
    writeFiles(folder, { "private.txt": "Molars" });
    const evidence = [EVIDENCE, { ...EVIDENCE, type: "file", location: `${folder}/private.txt` }];
    const restricted = await work(owner, await ready(owner, { sensitivity: "restricted" }), { evidence });
    rmSync(`${folder}/report.txt`);
    rmSync(`${folder}/private.txt`);

    expect(await owner("getEvidence", { id })).toMatchObject({
      sinceCheck: "gone",
      fromCopy: true,
      preview: { kind: "text", text: "Twelve\n" },
    });
    expect(await (await owner("getEvidenceFile", { id })).text()).toBe("Twelve\n");
    expect(await refusedAs(owner("getEvidenceFile", { id: restricted.evidence[1].id }))).toBe("not_found");
  });
});

test("evidence that changes between submission and review is pointed out, and the review records it", async () => {
  const { desk, owner, ant, folder } = await scene();
  const pointers = [
    ["file", `${folder}/report.txt`],
    ["note", "Spoons.md"],
    ["note", "[[Spoons#Count]]"],
  ];
  const evidence = [EVIDENCE, ...pointers.map(([type, location]) => ({ ...EVIDENCE, type, location }))];
  const submission = await work(ant, await ready(owner), { evidence });
  const since = async () =>
    (await owner("getTask", { id: submission.taskId })).evidence.map((item: any) => item.sinceCheck);
  expect(await since()).toEqual([null, "unchanged", "unchanged", "unchanged"]);

  rmSync(folder, { recursive: true });
  writeFiles(desk.vault, { "Spoons.md": "## Count\nTwelve\n## Log\n- More" });
  expect(await since()).toEqual([null, "gone", "changed", "unchanged"]);
  expect((await review(owner, submission)).changedEvidenceIds).toEqual(
    submission.evidence.slice(1, 3).map((item: any) => item.id),
  );
});

test("a commit is checked on its branch, and its diff is shown without running the repository's programs", async () => {
  const { desk, owner, folder, offer } = await scene();
  const commitIn = (repository: string) => {
    const git = (...args: string[]) =>
      execFileSync(
        "git",
        [
          "-C",
          repository,
          "-c",
          "user.name=A",
          "-c",
          "user.email=a@example.com",
          "-c",
          "commit.gpgsign=false",
          ...args,
        ],
        { encoding: "utf8" },
      ).trim();
    writeFiles(repository, { ".gitattributes": "* diff=trap" });
    git("init", "-q", "-b", "main");
    git("commit", "-q", "--allow-empty", "-m", "Begin");
    git("checkout", "-q", "-b", "feature/count");
    writeFiles(repository, { "count.txt": "twelve\n" });
    git("add", ".");
    git("commit", "-q", "-m", "Count them");
    for (const setting of [
      "diff.trap.textconv",
      "diff.trap.command",
      "diff.external",
      "core.fsmonitor",
      "core.pager",
    ])
      git("config", setting, `touch ${desk.folder}/ran`);
    return git("rev-parse", "HEAD");
  };
  const [repository, outside] = [path.join(folder, "repo"), path.join(desk.folder, "outside")];
  const [sha, other] = [commitIn(repository), commitIn(outside)];
  writeFiles(folder, { "pointer/.git": `gitdir: ${outside}/.git` });

  const rows = [
    [`${repository}:main@${sha}`, "failed"],
    [`${repository}:--all@${sha}`, "failed"],
    [`${repository}:feature/count@${"0".repeat(40)}`, "failed"],
    [`${folder}/nowhere:main@${sha}`, "failed"],
    [`${outside}:feature/count@${other}`, "unchecked"],
    [`${folder}/pointer:feature/count@${other}`, "unchecked"],
    [sha, "unchecked"],
  ] as const;
  for (const [location, check] of rows) expect((await offer("commit", location)).check, location).toBe(check);

  const { id, check } = await offer("commit", `${repository}:feature/count@${sha.slice(0, 8)}`);
  expect(check).toBe("passed");
  expect((await owner("getEvidence", { id })).preview).toEqual({
    kind: "diff",
    text: expect.stringMatching(/Count them[^]*\+twelve/),
  });
  expect(existsSync(path.join(desk.folder, "ran"))).toBe(false);
});

test("a note that is filed away after it was submitted is still the evidence", async () => {
  const { desk, owner, offer } = await scene();
  const { id } = await offer("note", "Spoons.md#Count");
  renameSync(path.join(desk.vault, "Spoons.md"), path.join(desk.vault, "Cutlery.md"));
  await desk.settle();
  expect(await owner("getEvidence", { id })).toMatchObject({
    sinceCheck: "unchanged",
    preview: { text: "## Count\nTwelve" },
  });
});

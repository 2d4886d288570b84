import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { writeFiles } from "../support/folders";
import { SAMPLE_EVIDENCE, createReadyTask, postReview, claimAndSubmit } from "../support/work";

async function scene(fields = {}) {
  const app = await openTestApp({
    notes: {
      "Spoons.md": "## Count\nTwelve\n## Log\n",
      "scan.png": "png",
      ".deleted/Teeth.txt": "secret",
      "Scans/fork.png": "png",
      "Teeth.md": "---\nsensitivity: restricted\n---\n",
    },
  });
  const folder = writeFiles(path.join(app.folder, "work"), {
    "report.txt": "Twelve\n",
    ".ssh/key": "secret",
    ".git/config": "secret",
    ".claude/worktrees/count/.env": "secret",
    ".claude/worktrees/count/report.txt": "Twelve\n",
  });
  await app.owner("updateSettings", { evidenceFolders: [folder] });
  const ant = await app.agent("Ant");
  const taskId = await createReadyTask(app.owner, fields);
  const { id } = await ant("claimTask", { id: taskId });
  const offer = (type: string, location: string, more = {}) =>
    ant("addEvidence", { id, ...SAMPLE_EVIDENCE, type, location, ...more });
  return { app, owner: app.owner, ant, folder, offer };
}

describe("a file", () => {
  test("is checked where the owner allows, and nowhere else", async () => {
    const { app, ant, folder, offer } = await scene();
    symlinkSync(app.home.ownerKey, path.join(folder, "link.txt"));
    const sha256 = hash("sha256", "Twelve\n");
    const rows: [string, string | undefined, string][] = [
      [`${folder}/report.txt`, undefined, "passed"],
      [`file://${folder}/report.txt`, `sha256:${sha256.toUpperCase()}`, "passed"],
      ["scan.png", undefined, "passed"],
      [`${folder}/report.txt`, "0".repeat(64), "failed"],
      [`${folder}/gone.txt`, undefined, "failed"],
      [folder, undefined, "failed"],
      [`${app.vault}/Teeth.md`, undefined, "failed"],
      ["Scans/knife.png", undefined, "failed"],
      ["report.txt", undefined, "passed"],
      ["out/report.txt", undefined, "failed"],
      ["../work/../home/owner.key", undefined, "failed"],
      ["../vault/Teeth.md", undefined, "failed"],
      [`${folder}/.claude/worktrees/count/report.txt`, undefined, "passed"],
      [`${folder}/.claude/worktrees/count/gone.txt`, undefined, "failed"],
      [`${folder}/.claude/worktrees/count/.env`, undefined, "unchecked"],
      [`${folder}/.git/config`, undefined, "unchecked"],
      [`${app.vault}/.deleted/Teeth.txt`, undefined, "unchecked"],
      [`${folder}/.ssh/key`, undefined, "unchecked"],
      [`${folder}/link.txt`, undefined, "unchecked"],
      [`${folder}/../home/owner.key`, undefined, "unchecked"],
    ];
    for (const [location, digest, check] of rows) {
      const evidence = await offer("file", location, { digest });
      expect(evidence.check, location).toBe(check);
      const reader = check === "unchecked" ? app.owner : ant;
      if (check !== "passed" && !digest)
        expect((await reader("getEvidence", { id: evidence.id })).preview).toBeNull();
    }
  });

  test("in a dot folder of the user's home is read only if it is in a worktree", async () => {
    const { folder, offer } = await scene();
    vi.stubEnv("HOME", writeFiles(folder, { ".tool/auth.json": "secret", ".tool/worktrees/a/b.txt": "b" }));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await offer("file", `${folder}/.tool/auth.json`)).check).toBe("unchecked");
    expect((await offer("file", `${folder}/.tool/worktrees/a/b.txt`)).check).toBe("passed");
  });

  test("that is long is compared whole with last time's, and what is cut says so", async () => {
    const { owner, folder, offer } = await scene();
    const lines = "A spoon, counted.\n".repeat(20_000);
    const version = async (text: string) =>
      (await offer("file", `${writeFiles(folder, { "long.txt": text })}/long.txt`)).id;
    const since = await version(`${lines}Twelve\n`);
    const read = async (text: string) => owner("getEvidence", { id: await version(text), since });

    const revised = await read(`A fork.\n${lines}Thirteen\n`);
    expect(revised).toMatchObject({ previewCut: true, changes: { cut: false } });
    expect(revised.changes.diff.match(/^[+-].*/gm)).toEqual(["+A fork.", "-Twelve", "+Thirteen"]);
    expect((await read(`${lines}Twelve\n`)).changes).toBeNull();
    expect((await read(`${lines}${"x".repeat(300_000)}`)).changes.cut).toBe(true);
  });

  test("that is not there does not count", async () => {
    const { owner, ant, folder } = await scene();
    const evidence = [{ ...SAMPLE_EVIDENCE, type: "file", location: `${folder}/gone.txt` }];
    expect(
      await getRefusalCode(
        claimAndSubmit(ant, await createReadyTask(owner, { requiredEvidence: ["file"] }), { evidence }),
      ),
    ).toBe("evidence_missing");
  });

  test("can still be opened after its folder is cleaned up, unless the task is restricted", async () => {
    const { owner, folder, offer } = await scene();
    const { id } = await offer("file", `${folder}/report.txt`);
    writeFiles(folder, { "private.txt": "Molars" });
    const evidence = [
      SAMPLE_EVIDENCE,
      { ...SAMPLE_EVIDENCE, type: "file", location: `${folder}/private.txt` },
    ];
    const restricted = await claimAndSubmit(
      owner,
      await createReadyTask(owner, { sensitivity: "restricted" }),
      { evidence },
    );
    rmSync(`${folder}/report.txt`);
    rmSync(`${folder}/private.txt`);

    expect(await owner("getEvidence", { id })).toMatchObject({
      sinceCheck: "gone",
      fromCopy: true,
      preview: { kind: "text", text: "Twelve\n" },
    });
    expect(await (await owner("getEvidenceFile", { id })).text()).toBe("Twelve\n");
    expect(await getRefusalCode(owner("getEvidenceFile", { id: restricted.evidence[1].id }))).toBe(
      "not_found",
    );
  });
});

describe("evidence that changes between submission and review", () => {
  async function submitted() {
    const made = await scene();
    const pointers = [
      ["file", `${made.folder}/report.txt`],
      ["note", "Spoons.md"],
      ["note", "[[Spoons#Count]]"],
    ];
    const evidence = [
      SAMPLE_EVIDENCE,
      ...pointers.map(([type, location]) => ({ ...SAMPLE_EVIDENCE, type, location })),
    ];
    const submission = await claimAndSubmit(made.ant, await createReadyTask(made.owner), { evidence });
    const read = async () => (await made.owner("getTask", { id: submission.taskId })).evidence;
    const changeIds = async () => (await read()).flatMap((item: any) => item.changeId ?? []);
    return { ...made, submission, read, changeIds };
  }

  test("is not approved, and the refusal shows the change", async () => {
    const { app, owner, folder, submission, read } = await submitted();
    const since = async () => (await read()).map((item: any) => item.sinceCheck);
    expect(await since()).toEqual([null, "unchanged", "unchanged", "unchanged"]);

    writeFiles(folder, { "report.txt": "Eleven\n" });
    writeFiles(app.vault, { "Spoons.md": "## Count\nTwelve\n## Log\n- More\n" });
    expect(await since()).toEqual([null, "changed", "changed", "unchanged"]);
    expect(await expectRefusal(postReview(owner, submission))).toMatchObject({
      code: "version_conflict",
      facts: {
        changedEvidence: [
          { diff: expect.stringContaining("-Twelve\n+Eleven") },
          { location: "Spoons.md", diff: expect.stringContaining("+- More") },
        ],
      },
    });
    expect(await postReview(owner, submission, "request_changes")).toMatchObject({
      taskStatus: "ready",
      changedEvidenceIds: submission.evidence.slice(1, 3).map((item: any) => item.id),
    });
  });

  test("can be approved by a person who names the very change", async () => {
    const { app, owner, folder, submission, changeIds } = await submitted();
    writeFiles(folder, { "report.txt": "Eleven\n" });
    const seen = { acceptChanges: await changeIds() };
    const critic = await app.agent("Critic", "reviewer");
    expect(await getRefusalCode(postReview(critic, submission, "approve", seen))).toBe("human_required");

    writeFiles(folder, { "report.txt": "Ten\n" });
    expect(await getRefusalCode(postReview(owner, submission, "approve", seen))).toBe("version_conflict");
    expect(
      await postReview(owner, submission, "approve", { acceptChanges: await changeIds() }),
    ).toMatchObject({
      taskStatus: "accepted",
      changedEvidenceIds: [submission.evidence[1].id],
    });
  });

  test("stands in the way when it has gone, unless Docket kept the file", async () => {
    const { app, owner, folder, submission } = await submitted();
    rmSync(folder, { recursive: true });
    writeFiles(app.vault, { "Spoons.md": "---\nsensitivity: restricted\n---\n## Count\nMolars\n" });
    const critic = await app.agent("Critic", "reviewer");
    expect((await expectRefusal(postReview(critic, submission))).facts?.changedEvidence).toMatchObject([
      { location: "Spoons.md", sinceCheck: "gone", diff: null },
      { location: "[[Spoons#Count]]", sinceCheck: "gone", diff: null },
    ]);
    writeFiles(app.vault, { "Spoons.md": "## Count\nTwelve\n## Log\n" });
    expect((await postReview(owner, submission)).taskStatus).toBe("accepted");
  });
});

/** Makes a repository whose settings would leave the file `ran` beside it, if git obeyed them. */
function commitIn(repository: string): string {
  const settings = ["user.name=A", "user.email=a@example.com", "commit.gpgsign=false"];
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", repository, ...settings.flatMap((setting) => ["-c", setting]), ...args], {
      encoding: "utf8",
    }).trim();
  writeFiles(repository, { ".gitattributes": "* diff=trap" });
  git("init", "-q", "-b", "main");
  git("commit", "-q", "--allow-empty", "-m", `Begin ${repository}`);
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
    git("config", setting, `touch ${repository}/../ran`);
  return git("rev-parse", "HEAD");
}

test("evidence is checked again when a folder is allowed, and what is not there stops counting", async () => {
  const { app, owner, ant, offer } = await scene();
  const elsewhere = writeFiles(path.join(app.folder, "elsewhere"), { "real.txt": "Twelve" });
  const sha = commitIn(path.join(elsewhere, "repo"));
  const offered = [
    await offer("commit", sha),
    await offer("file", `${elsewhere}/real.txt`),
    await offer("file", `${app.vault}/Teeth.md`),
    await offer("file", "Teeth.md"),
  ];
  expect(offered.map(({ check }) => check)).toEqual(["failed", "unchecked", "failed", "failed"]);
  const invented = await claimAndSubmit(ant, await createReadyTask(owner, { requiredEvidence: ["file"] }), {
    evidence: [{ ...SAMPLE_EVIDENCE, type: "file", location: `${elsewhere}/invented.txt` }, SAMPLE_EVIDENCE],
  });

  await owner("updateSettings", { evidenceFolders: [app.folder] });
  const now = await Promise.all(offered.map(({ id }) => owner("getEvidence", { id })));
  expect(now.map(({ check }) => check)).toEqual(["passed", "passed", "failed", "failed"]);
  expect(await expectRefusal(postReview(owner, invented))).toMatchObject({
    code: "evidence_missing",
    detail: expect.stringContaining("invented.txt"),
  });
  expect((await postReview(owner, invented, "request_changes")).taskStatus).toBe("ready");
});

test("a bare hash does not count where no repository is known", async () => {
  const app = await openTestApp();
  const id = await createReadyTask(app.owner, { requiredEvidence: ["commit"] });
  const evidence = [{ ...SAMPLE_EVIDENCE, type: "commit", location: "3f2a9c1" }];
  expect(await getRefusalCode(claimAndSubmit(await app.agent("Ant"), id, { evidence }))).toBe(
    "evidence_missing",
  );
});

test("a commit is checked on its branch, and its diff is shown without running the repository's programs", async () => {
  const { app, owner, folder, offer } = await scene();
  const [repository, outside] = [path.join(folder, "repo"), path.join(app.folder, "outside")];
  const [sha, other] = [commitIn(repository), commitIn(outside)];
  const checkout = path.join(repository, ".claude/worktrees/count");
  const inCheckout = commitIn(checkout);
  writeFiles(folder, { "pointer/.git": `gitdir: ${outside}/.git` });

  const rows = [
    [`${repository}:main@${sha}`, "failed"],
    [`${repository}:--all@${sha}`, "failed"],
    [`${repository}:feature/count@${"0".repeat(40)}`, "failed"],
    [`${folder}/nowhere:main@${sha}`, "failed"],
    [`${outside}:feature/count@${other}`, "unchecked"],
    [`${folder}/pointer:feature/count@${other}`, "unchecked"],
    [sha, "passed"],
    [sha.slice(0, 7).toUpperCase(), "passed"],
    [`feature/count@${sha}`, "passed"],
    [`repo:feature/count@${sha}`, "passed"],
    [`${repository}@${sha}`, "passed"],
    [`main@${sha}`, "failed"],
    [other, "failed"],
    ["0".repeat(40), "failed"],
    ["my latest commit", "failed"],
    [`${checkout}:feature/count@${inCheckout}`, "passed"],
    [inCheckout, "passed"],
  ] as const;
  for (const [location, check] of rows) expect((await offer("commit", location)).check, location).toBe(check);

  const { id, check } = await offer("commit", `${repository}:feature/count@${sha.slice(0, 8)}`);
  expect(check).toBe("passed");
  expect((await owner("getEvidence", { id })).preview).toEqual({
    kind: "diff",
    text: expect.stringMatching(/Count them[^]*\+twelve/),
  });
  expect(existsSync(path.join(folder, "ran"))).toBe(false);
});

test("a note that is filed away after it was submitted is still the evidence", async () => {
  const { app, owner, offer } = await scene();
  const { id } = await offer("note", "Spoons.md#Count");
  renameSync(path.join(app.vault, "Spoons.md"), path.join(app.vault, "Cutlery.md"));
  await app.waitForIndex();
  expect(await owner("getEvidence", { id })).toMatchObject({
    sinceCheck: "unchanged",
    preview: { text: "## Count\nTwelve" },
  });
});

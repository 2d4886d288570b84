import { describe, expect, test } from "vitest";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { readLinearIssues } from "@/lib/integrations/linear";
import { startFakeLinear, type LinearFault } from "../support/linear";
import { closing, refusalOf, SOON_MS } from "./samples";

async function newLinear(options?: { pageSize: number }) {
  const linear = closing(await startFakeLinear(options));
  const { endpoint, team, key } = linear;
  const attempt = (more?: Partial<Parameters<typeof readLinearIssues>[0]>) =>
    readLinearIssues({ endpoint, team, key, ...more });
  const read = async (changedSince?: string) => unwrapOrThrow(await attempt({ changedSince }));
  return { ...linear, attempt, read };
}
const idsOf = ({ records }: { records: { id: string }[] }) => records.map(({ id }) => id).sort();
const numbered = (count: number, prefix: string) =>
  Array.from({ length: count }, (_, n) => `${prefix}${n + 1}`);

describe("issues", () => {
  test("an issue comes whole, with its comments oldest first and only what blocks it", async () => {
    const linear = await newLinear();
    const id = linear.addIssue({
      title: "Ship it 🙂",
      description: "Two\nlines",
      state: { name: "In Progress", type: "started" },
      assignee: "ada",
      labels: ["agent:coder", "bug"],
      priority: 1,
      dueDate: "2027-03-05",
      relations: [
        { type: "blocks", from: "OPS-2" },
        { type: "related", from: "OPS-3" },
      ],
    });
    linear.addComment(id, "## Plan");
    linear.addComment(id, "Agreed", { author: null });

    expect(await linear.read()).toEqual({
      skipped: [],
      removed: [],
      watermark: "2026-01-01T00:00:01.000Z",
      records: [
        {
          id: "ENG-1",
          title: "Ship it 🙂",
          body: "Two\nlines",
          status: "In Progress",
          stage: "running",
          assignee: "ada",
          labels: ["agent:coder", "bug"],
          priority: "P0",
          dueOn: "2027-03-05",
          url: "https://linear.example/issue/ENG-1",
          blockKind: null,
          createdAt: "2026-01-01T00:00:01.000Z",
          completedAt: null,
          lastRunEndedAt: null,
          comments: [
            { author: "ada", body: "## Plan", at: "2026-01-01T00:00:02.000Z" },
            { author: null, body: "Agreed", at: "2026-01-01T00:00:03.000Z" },
          ],
          dependsOn: ["OPS-2"],
          holds: [],
        },
      ],
    });
  });

  test.each([
    ["Triage", "triage", "backlog"],
    ["Backlog", "backlog", "backlog"],
    ["Todo", "unstarted", "ready"],
    ["Blocked", "unstarted", "blocked"],
    ["In Review", "started", "review"],
    ["Unblocked preview", "started", "running"],
    ["Passed review", "completed", "done"],
    ["Canceled", "canceled", "done"],
    ["Duplicate", "duplicate", "done"],
  ])("%s, of type %s, is %s", async (name, type, stage) => {
    const linear = await newLinear();
    linear.addIssue({ state: { name, type } });
    expect((await linear.read()).records).toMatchObject([{ status: name, stage, priority: null }]);
  });

  test("an archived issue is done, a trashed one is removed, and one not understood is skipped", async () => {
    const linear = await newLinear();
    const archivedAt = "2026-02-01T00:00:00.000Z";
    linear.addIssue({ archivedAt });
    linear.addIssue({ archivedAt, trashed: true });
    linear.addIssue({ state: { name: "Dreaming", type: "novel" } });
    linear.addIssue({ raw: { url: "javascript:void 0" } });
    expect(await linear.read()).toMatchObject({
      records: [{ id: "ENG-1", stage: "done", completedAt: archivedAt }],
      removed: ["ENG-2"],
      skipped: [
        { row: "ENG-4", reason: "Its url is not understood." },
        { row: "ENG-3", reason: "Its state is not understood." },
      ],
    });
  });

  test("a team without issues is empty, and an unknown team is refused", async () => {
    const linear = await newLinear();
    expect(unwrapOrThrow(await linear.attempt({ team: "eng" }))).toMatchObject({
      records: [],
      watermark: null,
    });
    expect(refusalOf(await linear.attempt({ team: "OPS" })).code).toBe("not_found");
  });
});

describe("paging", () => {
  test("every page of issues and of each one's lists is read, by queries alone", async () => {
    const linear = await newLinear();
    const [labels, blockers, comments] = [
      numbered(12, "label "),
      numbered(7, "OPS-"),
      numbered(230, "Note "),
    ];
    const long = linear.addIssue({ labels, relations: blockers.map((from) => ({ type: "blocks", from })) });
    for (const body of comments) linear.addComment(long, body);
    for (let n = 1; n < 120; n++) linear.addIssue();

    const reading = await linear.read();
    expect(idsOf(reading)).toEqual(numbered(120, "ENG-").sort());
    expect(reading.records.find(({ id }) => id === long)).toMatchObject({
      labels,
      dependsOn: blockers,
      comments: comments.map((body) => ({ body })),
    });
    expect(linear.requests.map(({ json }) => /^query (\w+)/.exec(json.query)?.[1]).join(" ")).toBe(
      "Team Issues Issues Issues More More More More More",
    );
    for (const { headers, text } of linear.requests) {
      expect(headers).toMatchObject({ authorization: linear.key, "content-type": "application/json" });
      expect(text).not.toMatch(/mutation/);
    }
  });

  test("from a watermark, only what was changed or commented on is read", async () => {
    const linear = await newLinear();
    for (let n = 0; n < 4; n++) linear.addIssue();
    const { watermark } = await linear.read();
    linear.changeIssue("ENG-1", { title: "Renamed" });
    linear.addComment("ENG-2", "## Plan");
    // ENG-4 is at the watermark itself.
    expect(idsOf(await linear.read(watermark!))).toEqual(["ENG-1", "ENG-2", "ENG-4"]);
  });

  test("edits between pages lose no issue, and are caught by the next reading", async () => {
    const linear = await newLinear({ pageSize: 2 });
    for (let n = 0; n < 5; n++) linear.addIssue();
    linear.next("answer", "answer", () => {
      linear.changeIssue("ENG-5", { title: "Already read" });
      linear.changeIssue("ENG-1", { title: "Still to come" });
    });
    const first = await linear.read();
    expect(idsOf(first)).toEqual(numbered(5, "ENG-"));
    expect((await linear.read(first.watermark!)).records).toMatchObject([
      { title: "Already read" },
      { title: "Still to come" },
    ]);
  });

  test.each(["again", null])("a cursor that is always %s ends in a refusal", async (endCursor) => {
    const linear = await newLinear();
    linear.next("answer");
    linear.always({
      status: 200,
      body: { data: { issues: { nodes: [], pageInfo: { hasNextPage: true, endCursor } } } },
    });
    expect(refusalOf(await linear.attempt()).detail).toMatch(/pages do not end/);
  });
});

describe("failures", () => {
  test("a throttled page is asked for again, under 400 or 429", async () => {
    const linear = await newLinear({ pageSize: 1 });
    linear.addIssue();
    linear.addIssue();
    linear.next("answer", "answer", "throttle", { status: 429, headers: { "Retry-After": "0" } });
    expect(idsOf(await linear.read())).toEqual(["ENG-1", "ENG-2"]);
    expect(linear.requests).toHaveLength(5);
  });

  test.each<[string, LinearFault, number]>([
    ["goes on", "throttle", 3],
    ["asks for a long wait", { status: 429, headers: { "Retry-After": "3600" } }, 1],
  ])("throttling that %s is given up on", async (_, fault, requests) => {
    const linear = await newLinear();
    linear.always(fault);
    expect(refusalOf(await linear.attempt()).code).toBe("rate_limited");
    expect(linear.requests).toHaveLength(requests);
  });

  test.each<[RegExp, LinearFault]>([
    [/an error: A field could not be resolved/, "errors"],
    [/HTTP 502/, { status: 502, body: "<h1>Bad gateway</h1>" }],
    [/not JSON/, { status: 200, body: "<h1>Sign in</h1>" }],
    [/lacks data\.issues/, { status: 200, body: { data: { issues: null } } }],
    [/redirect/, { status: 307, headers: { Location: "/elsewhere" } }],
    [/connection .* broke/, "drop"],
    [/broke off/, "break off"],
  ])("a failure on the last page refuses the whole reading: %s", async (said, fault) => {
    const linear = await newLinear({ pageSize: 1 });
    linear.addIssue();
    linear.addIssue();
    linear.next("answer", "answer", fault);
    expect(refusalOf(await linear.attempt())).toMatchObject({
      code: "job_failed",
      detail: expect.stringMatching(said),
    });
    expect(linear.requests).toHaveLength(3);
  });

  test("a server that hangs or is gone is refused", async () => {
    const linear = await newLinear();
    linear.always("hang");
    expect(refusalOf(await linear.attempt({ timeoutMs: SOON_MS })).detail).toMatch(/timed out/);
    await linear.close();
    expect(refusalOf(await linear.attempt()).detail).toMatch(/could not be reached/);
  });

  test("a wrong key is not tried twice, and one that cannot be a key is not sent", async () => {
    const linear = await newLinear();
    for (const key of ["wrong", " ", "two\nlines"])
      expect(refusalOf(await linear.attempt({ key })).code).toBe("unauthenticated");
    expect(linear.requests).toHaveLength(1);
    expect((await linear.attempt({ key: `${linear.key}\n` })).ok).toBe(true);
  });

  test("no refusal repeats the key", async () => {
    const linear = await newLinear();
    linear.next({ status: 200, body: { errors: [{ message: `Cannot use ${linear.key}` }] } });
    expect(refusalOf(await linear.attempt()).detail).toMatch(/Cannot use \[key\]$/);
    expect(refusalOf(await linear.attempt({ team: linear.key })).detail).toContain('no team "[key]"');
  });
});

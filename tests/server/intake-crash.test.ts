import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { resolveHomePaths } from "@/lib/runtime/home";
import { createTempFolder, snapshotFolder, writeFiles } from "../support/folders";
import { expectLedgerInvariants } from "../support/invariants";
import { SAMPLE_MAIL, PEOPLE_NOTES, SAMPLE_INTAKE_PLAN } from "../support/items";
import { DOCKET_BIN, ROOT, startTestServer } from "../support/server";
import { sampleOrSoak } from "../support/sweep";

const FACT = {
  kind: "record_fact",
  quote: "the signed proofs",
  note: "People/Ada Quill.md",
  now: "Awaits a signature",
  log: "Asked us to sign",
};
const REQUEST = { item: SAMPLE_MAIL, plan: { ...SAMPLE_INTAKE_PLAN, steps: [FACT] } };

test("kill -9 at each step of filing leaves exactly one of everything", { timeout: 300_000 }, async () => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  const outcomes: string[] = [];
  const stride = sampleOrSoak({ sample: 11, soak: 1 });

  for (let step = 0, survived = false; !survived; step += stride) {
    const home = resolveHomePaths(path.join(folder, `home-${step}`));
    const vault = writeFiles(path.join(folder, `vault-${step}`), PEOPLE_NOTES);
    const command = ["--require", path.join(ROOT, "tests/support/die-at-step.cjs"), DOCKET_BIN, "serve"];
    const server = await startTestServer(["--home", home.folder, "--vault", vault], {
      command,
      env: { DIE_AT: String(step) },
    });
    survived = await server.key("POST", "/intake", REQUEST).then(
      () => true,
      () => false,
    );
    await server.stop("SIGKILL");

    // The next start, and a sender who never heard back.
    const runtime = createRuntime({ home, origin: () => server.url });
    const answer = await runtime.execute({
      name: "fileItem",
      credential: "system",
      readInput: () => REQUEST,
    });
    outcomes.push(answer.ok ? answer.value.outcome : answer.refusal.detail);
    const sqlite = runtime.ledger.db.$client;
    const count = (from: string) => sqlite.prepare(`select count(*) from ${from}`).pluck().get();
    expect(
      ["messages", "batches", "cases", "tasks", "note_writes where state <> 'written'"].map(count),
      `step ${step}`,
    ).toEqual([1, 1, 1, 1, 0]);
    expectLedgerInvariants(sqlite);
    await runtime.close();

    const source = "Conversations/2027-02-26 Brochure proofs.md";
    const read = (note: string) => readFileSync(path.join(vault, note), "utf8");
    expect(Object.keys(snapshotFolder(vault)), `step ${step}`).toEqual([
      source,
      ...Object.keys(PEOPLE_NOTES),
      "People/Cy Novak.md",
    ]);
    expect(read(source)).toContain(SAMPLE_MAIL.text);
    expect(read(FACT.note).match(/sensitivity|Awaits a signature|Asked us to sign/g), `step ${step}`).toEqual(
      ["sensitivity", FACT.now, FACT.log],
    );
    for (const person of ["Ada Quill", "Cy Novak"])
      expect(read(`People/${person}.md`).match(/Brochure proofs|\/c\/C-1/g), `step ${step}`).toHaveLength(2);
  }
  expect(new Set(outcomes)).toEqual(new Set(["applied", "duplicate"]));
  expect(outcomes.length * stride).toBeGreaterThan(20);
});

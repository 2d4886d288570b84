import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { homeAt } from "@/lib/runtime/home";
import { scratchFolder, snapshotOf, writeFiles } from "../support/folders";
import { expectSound } from "../support/invariants";
import { MAIL, PEOPLE, PLAN } from "../support/items";
import { BIN, ROOT, serve } from "../support/server";

const REQUEST = { item: MAIL, plan: PLAN };

test("kill -9 at each step of filing leaves exactly one of everything", { timeout: 300_000 }, async () => {
  const { folder, remove } = scratchFolder();
  onTestFinished(remove);
  const outcomes: string[] = [];

  for (let step = 0, survived = false; !survived; step++) {
    const home = homeAt(path.join(folder, `home-${step}`));
    const vault = writeFiles(path.join(folder, `vault-${step}`), PEOPLE);
    const command = ["--require", path.join(ROOT, "tests/support/die-at-step.cjs"), BIN, "serve"];
    const server = await serve(["--home", home.folder, "--vault", vault], {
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
    expectSound(sqlite);
    await runtime.close();

    const source = "Conversations/2027-02-26 Brochure proofs.md";
    const read = (note: string) => readFileSync(path.join(vault, note), "utf8");
    expect(Object.keys(snapshotOf(vault)), `step ${step}`).toEqual([
      source,
      ...Object.keys(PEOPLE),
      "People/Cy Novak.md",
    ]);
    expect(read(source)).toContain(MAIL.text);
    for (const person of ["Ada Quill", "Cy Novak"])
      expect(read(`People/${person}.md`).match(/Brochure proofs|\/c\/C-1/g), `step ${step}`).toHaveLength(2);
  }
  expect(new Set(outcomes)).toEqual(new Set(["applied", "duplicate"]));
  expect(outcomes.length).toBeGreaterThan(20);
});

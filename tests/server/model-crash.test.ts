import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createTempFolder, snapshotFolder, writeFiles } from "../support/folders";
import { addTodo, HARBOUR_NOTES, planOf, voiceNote } from "../support/model-filing";
import { expectOk, runDocketCli, startTestServer } from "../support/server";

const ANSWER = planOf(addTodo("buy varnish"), {
  kind: "record_fact",
  quote: "the rent is 45 now",
  note: "Areas/Allotment.md",
  now: "Rent is 45 a year",
  replaces: "Rent is 40 a year",
  log: "The rent rose to 45",
});

/** A stand-in for a model. It always gives the same answer. Having given it once, it kills the server that asked. */
const STAND_IN = `
  const fs = require("node:fs");
  const [calls, server] = process.argv.slice(2);
  fs.readFileSync(0);
  fs.appendFileSync(calls, "x");
  fs.writeSync(1, ${JSON.stringify(JSON.stringify(ANSWER))});
  if (fs.readFileSync(calls, "utf8") === "x") process.kill(Number(fs.readFileSync(server, "utf8")), "SIGKILL");
`;

test("kill -9 between the model's answer and the applying files the item exactly once", async () => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  const within = (name: string) => path.join(folder, name);
  const vault = writeFiles(within("vault"), HARBOUR_NOTES);
  writeFileSync(within("stand-in.cjs"), STAND_IN);
  const start = async () => {
    const server = await startTestServer(["--home", within("home"), "--vault", vault]);
    onTestFinished(async () => void (await server.stop()));
    return server;
  };

  const first = await start();
  writeFileSync(within("pid"), String(first.pid));
  const argv = [process.execPath, ...["stand-in.cjs", "calls", "pid"].map(within)];
  await expectOk((await first.signIn())("PATCH", "/settings", { model: { kind: "command", argv } }));
  const request = { item: voiceNote("buy varnish, and the rent is 45 now") };
  await expect(first.key("POST", "/intake", request)).rejects.toThrow();
  await first.stop("SIGKILL");

  // Nobody sends the item again until the next start has filed it.
  const { key, home } = await start();
  const readNote = () => readFileSync(path.join(vault, "Areas/Allotment.md"), "utf8");
  await vi.waitFor(() => expect(readNote()).toContain("Rent is 45"), 30_000);
  expect((await expectOk(key("POST", "/intake", request))).outcome).toBe("duplicate");
  expect((await expectOk(key("GET", "/tasks"))).items).toMatchObject([{ title: "buy varnish" }]);
  expect((await expectOk(key("GET", "/batches"))).items).toMatchObject([{ usage: { calls: 2 } }]);
  expect(readNote().match(/rose to 45/g)).toHaveLength(1);
  expect(Object.keys(snapshotFolder(vault)).filter((name) => name.startsWith("Conversations"))).toHaveLength(
    1,
  );

  const ingest = (file: string, ...flags: string[]) =>
    runDocketCli(["ingest", within(file), "--home", home, ...flags]);
  const mailbox = Array.from(
    { length: 51 },
    (_, n) =>
      `From club Mon Mar  1 09:00:00 2027\nFrom: p${n}@club.example\nSubject: Form ${n}\n\nSign it.\n\n`,
  );
  writeFiles(folder, { "note.txt": "again, buy varnish", "club.mbox": mailbox.join("") });
  expect(ingest("note.txt", "--show-prompt").stdout).toMatch(
    /----- system.*T-1 "buy varnish".*again, buy varnish/s,
  );
  expect(ingest("club.mbox").stdout).toContain("51 waiting for the model");
  expect(readFileSync(within("calls"), "utf8")).toBe("xx");
});

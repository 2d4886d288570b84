import { spawn } from "node:child_process";
import { appendFileSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeFiles } from "../support/folders";
import { DOCKET_BIN, CLEAN_ENV, expectOk, startTestServer } from "../support/server";
import { megabytesOf, type Part, printTable } from "./measure";
import { word } from "./notes";

const PEOPLE = 200;
/** The first of the words that a text is made of. Low words are also people's names, so most mails then name somebody else. */
const VOCABULARY = { plain: 1200, "naming others": 0 };
const RUNS = [
  [2500, "plain"],
  [10_000, "plain"],
  [2500, "naming others"],
  [10_000, "naming others"],
  [20_000, "naming others"],
] as const;

/** Threads of four from 200 people: a request, a second one, thanks, and a newsletter. Each has 4 kB of text. */
function writeMailbox(file: string, count: number, lowest: number): void {
  const words = (from: number, length: number) =>
    Array.from({ length }, (_, at) => word(lowest + ((from * 31 + at * at) % (5000 - lowest)))).join(" ");
  for (let n = 0; n < count; n++) {
    const [thread, turn] = [n >> 2, n % 4];
    const [first, last] = [word(300 + (thread % PEOPLE)), word(900 + (thread % PEOPLE))];
    const matter = `${word(6000 + thread)} ${word(20_000 + thread)}`;
    const said = [
      `Can you send the ${matter} by Friday?`,
      `Please sign the ${word(9000 + thread)}.`,
      "Thanks!",
      "News.",
    ];
    const lines = [
      "From bench Mon Mar  1 09:00:00 2027",
      `Message-ID: <${n}@bench.example>`,
      `Date: ${new Date(Date.UTC(2026, 0, 1) + n * 1_800_000).toUTCString()}`,
      `From: ${first} ${last} <${first}@${last}.example>`,
      `Subject: ${turn === 0 ? "" : "Re: "}${matter}`,
      ...(turn === 3 ? ["List-Unsubscribe: <mailto:leave@bench.example>"] : []),
      ...(turn === 1 || turn === 2 ? [`In-Reply-To: <${n - 1}@bench.example>`] : []),
      "",
      said[turn],
      "",
      ...Array.from({ length: 40 }, (_, line) => `${line < 8 ? "" : "> "}${words(n + line, 14)}.`),
    ];
    appendFileSync(file, `${lines.join("\n")}\n\n`);
  }
}

/** `docket ingest` of a mailbox into an empty ledger and vault, until the last note is written. */
export const benchIntake: Part = async ({ folder }) => {
  const rows = [];
  for (const [size, kind] of RUNS) {
    const within = (name: string) => path.join(folder, `intake-${size}-${VOCABULARY[kind]}-${name}`);
    writeMailbox(within("mail.mbox"), size, VOCABULARY[kind]);
    const server = await startTestServer([
      "--home",
      within("home"),
      "--vault",
      writeFiles(within("vault"), {}),
    ]);

    const start = performance.now();
    const command = spawn(
      process.execPath,
      [DOCKET_BIN, "ingest", within("mail.mbox"), "--home", server.home],
      {
        env: CLEAN_ENV,
        stdio: ["ignore", "inherit", "ignore"],
      },
    );
    let peak = 0;
    for (; command.exitCode === null; await sleep(100)) peak = Math.max(peak, megabytesOf(command.pid!));
    const [last] = (await expectOk(server.key("GET", "/batches?limit=1"))).items;
    if (command.exitCode !== 0 || last.noteWrites.some(({ state }: any) => state !== "written"))
      throw new Error("The mailbox was not filed whole.");
    const seconds = (performance.now() - start) / 1000;

    const megabytes = statSync(within("mail.mbox")).size / 1e6;
    rows.push([
      `${size} messages, ${kind}`,
      megabytes,
      seconds,
      size / seconds,
      peak,
      megabytesOf(server.pid),
    ]);
    await server.stop();
  }
  printTable("A mailbox", [["", "file MB", "seconds", "a second", "command MB", "server MB"], ...rows]);
};

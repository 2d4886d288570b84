import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { startTestServer, type TestServer } from "../support/server";
import { READY_TASK_INPUT } from "../support/work";
import { median, medians, megabytesOf, type Part, printTable, send } from "./measure";
import { nameOf, pathOf, word, writeNotes } from "./notes";

const NOTES = 30_000;

async function timed(job: () => unknown): Promise<number> {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

function walk(folder: string, visit: (file: string) => void): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) walk(`${folder}/${entry.name}`, visit);
    else visit(`${folder}/${entry.name}`);
  }
}

function readIntoFts(vault: string, file: string): void {
  const sqlite = new Sqlite(file).exec(
    "pragma journal_mode = wal; create virtual table notes using fts5(path, body)",
  );
  const insert = sqlite.prepare("insert into notes values (?, ?)");
  sqlite.transaction(() => walk(vault, (note) => insert.run(note, readFileSync(note, "utf8"))))();
  sqlite.close();
}

export const benchVault: Part = async ({ folder, startFloor }) => {
  const [vault, home] = [path.join(folder, "vault"), path.join(folder, "vault-home")];
  const bytes = writeNotes(vault, NOTES);
  let server: TestServer = await startTestServer(["--home", home]);
  const call = (method: string, route: string, body?: object) =>
    send(`${server.url}/api/v1${route}`, method, server.key.headers, body);
  const get = (route: string) => () => call("GET", route);
  for (let n = 0; n < 50; n++) await call("POST", "/tasks", READY_TASK_INPUT);
  const idle = (await medians({ board: get("/tasks") }, 100)).board!;

  let peak = 0;
  const meanwhile: number[] = [];
  /** From naming the vault until the live stream says that it is ready, which leaves out the start of Next.js. */
  const open = async () => {
    const { body } = await fetch(`${server.url}/api/v1/live`, { headers: server.key.headers });
    return timed(async () => {
      await call("PATCH", "/settings", { vaultPath: vault });
      const news = body!.getReader();
      while ((await call("GET", "/vault")).state !== "ready") await news.read();
      void news.cancel();
    });
  };
  // The reference is run before and after, since the machine's speed drifts over half a minute.
  const reference = (name: string) => timed(() => readIntoFts(vault, path.join(folder, name)));
  const before = await reference("before.db");
  let first = 0;
  void open().then((ms) => (first = ms));
  while (first === 0) {
    meanwhile.push(await timed(get("/tasks")));
    peak = Math.max(peak, megabytesOf(server.pid));
    await sleep(200);
  }

  const bare = (before + (await reference("after.db"))) / 2;

  const [walks, restarts]: [number[], number[]] = [[], []];
  for (let round = 0; round < 5; round++) {
    await call("PATCH", "/settings", { vaultPath: null });
    await server.stop();
    server = await startTestServer(["--home", home]);
    await get("/vault")();
    walks.push(await timed(() => walk(vault, statSync)));
    restarts.push(await open());
  }
  await sleep(3000);

  const edits: number[] = [];
  for (let n = 0; n < 9; n++) {
    writeFileSync(path.join(vault, pathOf(20_000 + n)), `edited${n}x`);
    edits.push(
      await timed(async () => {
        while ((await call("GET", `/search?q=edited${n}x`)).total === 0) await sleep(5);
      }),
    );
    await sleep(600);
  }

  const noteRefs = [0, 4000, 9000].map((note) => ({ path: pathOf(note) }));
  const { id } = await call("POST", "/tasks", {
    ...READY_TASK_INPUT,
    title: `${word(3)} ${word(900)} ${word(20_000)}`,
    noteRefs,
  });
  const floor = await startFloor();
  const search = (q: string) => get(`/search?q=${encodeURIComponent(q)}`);
  const times = await medians(
    {
      "empty route handler": () => send(floor.read, "GET", server.key.headers),
      "search: a rare word": search(word(30_000)),
      "search: a title": search(nameOf(777)),
      "search: the commonest word": search(word(0)),
      "search: two common words": search(`${word(5)} ${word(12)}`),
      "search: three letters": search("sol"),
      "search: two Chinese characters": search("一丁"),
      "note picker": get("/vault/notes?q=menso"),
      "the most linked note": get(`/notes?path=${encodeURIComponent(pathOf(0))}`),
      "packet, citing that note": get(`/tasks/${id}/packet`),
    },
    60,
  );
  peak = Math.max(peak, megabytesOf(server.pid));
  await Promise.all([server.stop(), floor.stop()]);

  printTable(`${NOTES.toLocaleString("en")} notes, ${Math.round(bytes / 1e6)} MB`, [
    ["", "ms", "reference ms", "ratio"],
    ["first index / reading into FTS5", first, bare, first / bare],
    ["unchanged vault / stat walk", median(restarts), median(walks), median(restarts) / median(walks)],
    ["50 tasks while indexing / idle", median(meanwhile), idle, median(meanwhile) / idle],
    ["  the slowest of those", Math.max(...meanwhile)],
    ["an outside edit is searchable", median(edits)],
    ["peak memory, MB", peak],
  ]);
  printTable("Reads", [
    ["", "median ms", "x empty"],
    ...Object.entries(times).map(([name, ms]) => [name, ms, ms / times["empty route handler"]!]),
  ]);
};

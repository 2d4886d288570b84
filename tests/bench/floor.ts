import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { writeFiles } from "../support/folders";
import { CLEAN_ENV, killOnExit, ROOT } from "../support/server";

const APP = {
  "package.json": '{"type": "module"}',
  "next.config.js": `export default { compress: false, poweredByHeader: false, agentRules: false, turbopack: { root: ${JSON.stringify(ROOT)} } };`,
  "app/read/route.js":
    "export const dynamic = 'force-dynamic'; export const POST = () => Response.json({}); export const GET = POST;",
  "app/write/route.js": `
    import Sqlite from "better-sqlite3";
    function open() {
      const sqlite = new Sqlite(process.env.FLOOR_FILE);
      for (const pragma of ["journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"]) sqlite.pragma(pragma);
      const inserts = ["a", "b", "c"].map((table) => {
        sqlite.exec("create table if not exists " + table + " (id integer primary key, text text)");
        return sqlite.prepare("insert into " + table + " (text) values (?)");
      });
      return sqlite.transaction(() => inserts.forEach((insert) => insert.run("x".repeat(200)))).immediate;
    }
    let write;
    export const POST = () => ((write ??= open())(), Response.json({}));`,
  "server.js": `
    import { createServer } from "node:http";
    import next from "next";
    const app = next({ dir: import.meta.dirname, quiet: true });
    await app.prepare();
    const server = createServer(app.getRequestHandler()).listen(0, "127.0.0.1", () => process.send(server.address().port));`,
};

export type StartFloor = ReturnType<typeof buildFloor>;

/** A Next.js application that does next to nothing, built and served the way Docket is. Gives a way to start it. */
export function buildFloor(scratch: string) {
  // Inside the project, where it finds the same Next.js.
  const cwd = writeFiles(path.join(ROOT, "test-results", "floor"), APP);
  const env = {
    ...CLEAN_ENV,
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    FLOOR_FILE: path.join(scratch, "floor.db"),
  } as const;
  execFileSync(path.join(ROOT, "node_modules", ".bin", "next"), ["build"], { cwd, env, stdio: "pipe" });

  return async () => {
    const child = spawn(process.execPath, ["server.js"], {
      cwd,
      env,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    killOnExit(child);
    const [port] = await once(child, "message");
    return {
      read: `http://localhost:${port}/read`,
      write: `http://localhost:${port}/write`,
      pid: child.pid!,
      stop: () => (child.kill(), once(child, "exit")),
    };
  };
}

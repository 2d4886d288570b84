import path from "node:path";
import { type TestApp, openTestApp } from "../support/test-app";
import { writeFiles } from "../support/folders";

type Files = Record<string, string | Uint8Array>;

/** A desk, with a source of one kind beside it. `at` is the path to import, from the folder of the files. */
export async function withSource(kind: string, files: Files, at = "", notes?: Files) {
  const app = await openTestApp({ notes });
  const folder = writeFiles(path.join(app.folder, "source"), files);
  const asked = { kind, path: path.resolve(folder, at) };
  return {
    app,
    folder,
    preview: (more = {}) => app.owner("previewImport", { ...asked, ...more }),
    start: (more = {}) => app.owner("startImport", { ...asked, ...more }),
    apply: (more = {}) => importAll(app, { ...asked, ...more }),
    /** Every task in full, by its title. */
    async cards(): Promise<Record<string, any>> {
      const { items } = await app.owner("listTasks", { limit: 200 });
      const tasks = await Promise.all(items.map(({ id }: any) => app.owner("getTask", { id })));
      return Object.fromEntries(tasks.map((task) => [task.title, task]));
    },
  };
}

export const withSheet = (content: string | Uint8Array) =>
  withSource("csv", { "tasks.csv": content }, "tasks.csv");

export async function importAll(app: TestApp, asked: object): Promise<any> {
  const report = await app.owner("startImport", asked);
  for (let { left } = report; left > 0;)
    ({ left } = await app.owner("continueImport", { id: report.batchId }));
  return report;
}

export const lines = (...rows: (string | object)[]) =>
  rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");

export const reasons = (remarks: { reason: string }[]) => remarks.map(({ reason }) => reason);

/** Any write to the ledger's work adds to one of these. */
export function ledgerSize(app: TestApp): unknown[] {
  return ["events", "tasks", "batches"].map((table) =>
    app.sqlite().prepare(`select count(*) from ${table}`).pluck().get(),
  );
}

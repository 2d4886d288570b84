import path from "node:path";
import { type Desk, openDesk } from "../support/desk";
import { writeFiles } from "../support/folders";

type Files = Record<string, string | Uint8Array>;

/** A desk, with a source of one kind beside it. `at` is the path to import, from the folder of the files. */
export async function withSource(kind: string, files: Files, at = "", notes?: Files) {
  const desk = await openDesk({ notes });
  const folder = writeFiles(path.join(desk.folder, "source"), files);
  const asked = { kind, path: path.resolve(folder, at) };
  return {
    desk,
    folder,
    preview: (more = {}) => desk.owner("previewImport", { ...asked, ...more }),
    start: (more = {}) => desk.owner("startImport", { ...asked, ...more }),
    apply: (more = {}) => importAll(desk, { ...asked, ...more }),
    /** Every task in full, by its title. */
    async cards(): Promise<Record<string, any>> {
      const { items } = await desk.owner("listTasks", { limit: 200 });
      const tasks = await Promise.all(items.map(({ id }: any) => desk.owner("getTask", { id })));
      return Object.fromEntries(tasks.map((task) => [task.title, task]));
    },
  };
}

export const withSheet = (content: string | Uint8Array) =>
  withSource("csv", { "tasks.csv": content }, "tasks.csv");

export async function importAll(desk: Desk, asked: object): Promise<any> {
  const report = await desk.owner("startImport", asked);
  for (let { left } = report; left > 0;)
    ({ left } = await desk.owner("continueImport", { id: report.batchId }));
  return report;
}

export const lines = (...rows: (string | object)[]) =>
  rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");

export const reasons = (remarks: { reason: string }[]) => remarks.map(({ reason }) => reason);

/** Any write to the ledger's work adds to one of these. */
export function ledgerSize(desk: Desk): unknown[] {
  return ["events", "tasks", "batches"].map((table) =>
    desk.sqlite().prepare(`select count(*) from ${table}`).pluck().get(),
  );
}

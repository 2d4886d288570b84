import { readFileSync } from "node:fs";
import path from "node:path";
import { type TestApp, openTestApp } from "./test-app";
import { snapshotFolder } from "./folders";
import { PEOPLE_NOTES } from "./items";

export const openAppWithPeople = (more = {}) => openTestApp({ notes: { ...PEOPLE_NOTES, ...more } });
export const readVaultNote = ({ vault }: TestApp, note: string) =>
  readFileSync(path.join(vault, note), "utf8");
export const listVaultFiles = ({ vault }: TestApp) =>
  Object.keys(snapshotFolder(vault)).filter((name) => !name.startsWith(".trash"));
export const getLastBatch = async ({ owner }: TestApp) => (await owner("listBatches")).items[0];
export const undoLastBatch = async (app: TestApp) =>
  app.owner("undoBatch", { id: (await getLastBatch(app)).id });

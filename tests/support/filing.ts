import { readFileSync } from "node:fs";
import path from "node:path";
import { type Desk, openDesk } from "./desk";
import { snapshotOf } from "./folders";
import { PEOPLE } from "./items";

export const withPeople = (more = {}) => openDesk({ notes: { ...PEOPLE, ...more } });
export const read = ({ vault }: Desk, note: string) => readFileSync(path.join(vault, note), "utf8");
export const notesIn = ({ vault }: Desk) =>
  Object.keys(snapshotOf(vault)).filter((name) => !name.startsWith(".trash"));
export const lastBatch = async ({ owner }: Desk) => (await owner("listBatches")).items[0];
export const undoLast = async (desk: Desk) => desk.owner("undoBatch", { id: (await lastBatch(desk)).id });

import { readFileSync } from "node:fs";
import path from "node:path";

export function readLogLines(folder: string, name = "docket.log"): any[] {
  const lines = readFileSync(path.join(folder, name), "utf8").trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

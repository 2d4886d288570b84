import { homedir } from "node:os";
import path from "node:path";
import type { ModelSetting } from "@/lib/domain/model/setting";
import { readKeyFile } from "../key-file";
import { explainMissingProgram } from "../nudges/program";
import { expandHomePrefix } from "../paths";

export const CLAUDE_NOT_FOUND = 'There is no program "claude" on the PATH that Docket was started with.';

/** A service starts with a short PATH, so this also looks where Claude Code's installer puts the program. */
export function findClaude(): string | undefined {
  return ["claude", path.join(homedir(), ".local/bin/claude")].find(
    (program) => !explainMissingProgram(program),
  );
}

/** Looks for what the model needs on this machine: its program or its key. It makes no call. */
export function findModelProblem(model: ModelSetting): string | undefined {
  if (model.kind === "claude") return findClaude() ? undefined : CLAUDE_NOT_FOUND;
  if (model.kind === "command") return explainMissingProgram(expandHomePrefix(model.argv[0] ?? ""));
  const key = model.keyFile === undefined ? "" : readKeyFile(model.keyFile, "key");
  return typeof key === "string" ? undefined : key.problem;
}

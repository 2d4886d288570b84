import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { scratchFolder } from "../support/folders";
import { benchAgents } from "./agents";
import { benchBoard } from "./board";
import { benchCatchUp } from "./catch-up";
import { startFloor } from "./floor";
import { benchGrants } from "./grants";
import { benchGuardrails } from "./guardrails";
import { benchIntake } from "./intake";
import { benchKeeping } from "./keeping";
import { benchLedger } from "./ledger";
import { benchVault } from "./vault";

const { values, positionals } = parseArgs({
  options: { large: { type: "boolean" } },
  allowPositionals: true,
});
const { folder, remove } = scratchFolder();
const floor = await startFloor();
const PARTS = {
  ledger: () => benchLedger(folder, floor.url, values.large ? [10_000, 100_000] : [10_000]),
  grants: () => benchGrants(folder),
  agents: () => benchAgents(folder),
  intake: () => benchIntake(folder),
  vault: () => benchVault(folder, floor.url),
  guardrails: () => benchGuardrails(folder),
  keeping: () => benchKeeping(folder),
  board: () => benchBoard(folder),
  "catch-up": () => benchCatchUp(folder, floor.url),
};

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
try {
  for (const [name, part] of Object.entries(PARTS))
    if (positionals.length === 0 || positionals.includes(name)) await part();
} finally {
  floor.stop();
  remove();
}
process.exit();

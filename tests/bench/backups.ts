import path from "node:path";
import { runDocketCli } from "../support/server";
import { type Part, printTable } from "./measure";

/** Makes a command say, as it ends, the most memory that it ever held. */
const PEAK =
  "--import data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

export const benchBackups: Part = async ({ homes }) => {
  const rows = new Map<string, (string | number)[]>();
  const sizes: number[] = [];
  for (const size of ["usual", "large"] as const) {
    const { folder, home, events, remove } = await homes.copy(size);
    const [file, other] = [path.join(folder, "export"), path.join(folder, "restored")];
    sizes.push(events);
    const commands = {
      export: ["export", file, "--home", home],
      restore: ["restore", file, "--home", other],
      verify: ["verify", "--home", other],
      backup: ["backup", "--home", other],
    };
    for (const [name, args] of Object.entries(commands)) {
      const start = performance.now();
      const { status, stderr } = runDocketCli(args, { NODE_OPTIONS: PEAK });
      if (status !== 0) throw new Error(stderr);
      rows.set(name, [...(rows.get(name) ?? []), (performance.now() - start) / 1000, Number(stderr) / 1024]);
    }
    remove();
  }
  const [small, large] = sizes as [number, number];
  printTable(`Keeping (targets: under 300 MB, and linear, which is ${(large / small).toFixed(1)} x)`, [
    ["", ...sizes.flatMap((events) => [`${events.toLocaleString("en")} events: s`, "MB"]), "x"],
    ...[...rows].map(([name, cells]) => [name, ...cells, Number(cells[2]) / Number(cells[0])]),
  ]);
};

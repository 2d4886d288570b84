import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expectOk, startTestServer } from "../support/server";
import { seedLife, type Size, writeVault } from "./life";

const SIZES = {
  usual: { tasks: 10_000, notes: 3000, years: 1 },
  large: { tasks: 100_000, notes: 30_000, years: 10 },
  usualWithoutRuns: { tasks: 10_000, notes: 3000, years: 1, withoutRuns: true },
  largeWithoutRuns: { tasks: 100_000, notes: 30_000, years: 10, withoutRuns: true },
} satisfies Record<string, Size>;

type SizeName = keyof typeof SIZES;
export type Homes = ReturnType<typeof homesIn>;
export type Bench = Awaited<ReturnType<Homes["serve"]>>;

/** Each size is made once, in `kept`. A part gets a copy of its home, and shares its vault. */
export function homesIn(kept: string, scratch: string) {
  async function copy(size: SizeName) {
    const [original, vault, counted] = ["home", "vault", "events"].map((name) =>
      path.join(kept, size, name),
    ) as [string, string, string];
    if (!existsSync(counted)) {
      rmSync(path.join(kept, size), { recursive: true, force: true });
      writeVault(vault, SIZES[size]);
      writeFileSync(counted, String(await seedLife(original, vault, SIZES[size])));
    }
    const folder = mkdtempSync(path.join(scratch, size));
    const home = path.join(folder, "home");
    cpSync(original, home, { recursive: true });
    const remove = () => rmSync(folder, { recursive: true });
    return { folder, home, vault, events: Number(readFileSync(counted, "utf8")), remove };
  }

  return {
    copy,
    /** Answers once the jobs of a start are over. */
    async serve(size: SizeName, vault?: string) {
      const made = await copy(size);
      const server = await startTestServer(["--home", made.home, ...(vault ? ["--vault", vault] : [])]);
      while ((await expectOk(server.key("GET", "/vault"))).state !== "ready") await sleep(500);
      await expectOk(server.key("POST", "/backups"));
      await expectOk(server.key("POST", "/guard-runs"));
      return { ...made, ...server, stop: () => server.stop().then(made.remove) };
    },
  };
}

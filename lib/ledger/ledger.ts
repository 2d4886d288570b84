import type { Db } from "@/db/rows";
import { dayIn, type Instant } from "@/lib/domain/agenda/time";
import type { Actor } from "@/lib/domain/authority/actor";
import { type Decision, refusalIn } from "@/lib/domain/decision";
import type { Host, Reading, Trace, Writing } from "./context";
import type { Faults } from "./faults";
import { newId } from "./ids";
import { readSettings } from "./settings/settings";
import type { WriteLimit } from "./write-limit";

export interface Ledger {
  db: Db;
  host: Host;
  faults: Faults;
  clock(): Instant;
  publish(trace: Trace): void;
  /** Entries that were told to `gather` stay queued for a minute, or until somebody says `write`. */
  runOutbox(entries?: "gather" | "write"): Promise<void>;
  countWrite: WriteLimit;
  /** Ends early when work may have changed. Refused if the server is stopping. */
  sleep(ms: number, hungUp?: AbortSignal): Promise<Decision>;
}

export function reading(
  { db, host, faults }: Pick<Ledger, "db" | "host"> & Partial<Ledger>,
  actor: Actor,
  now: Instant,
): Reading {
  const settings = readSettings(db);
  const jot = (note: () => void) => {
    try {
      note();
    } catch (error) {
      if (!refusalIn(error)) faults?.explain(error);
    }
  };
  const vault = host.vaultFor(settings)?.seenBy(actor.sight, settings.folderRules);
  const paused = actor.paused || (actor.kind === "agent" && settings.agentsPaused);
  return {
    db,
    host,
    actor: { ...actor, paused },
    now,
    today: dayIn(settings.timeZone, now),
    settings,
    vault,
    jot,
  };
}

export function writing(ctx: Reading, trace: Trace): Writing {
  return { ...ctx, correlationId: newId("chg", ctx.now), trace };
}

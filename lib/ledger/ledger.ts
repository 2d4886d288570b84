import type { Db } from "@/db/queries";
import { dayInTimeZone, type Instant } from "@/lib/domain/agenda/time";
import type { Actor } from "@/lib/domain/auth/actor";
import { type Decision, getRefusalFromError } from "@/lib/domain/decision";
import {
  contextForActor,
  type LedgerHost,
  type ReadContext,
  type WriteTrace,
  type WriteContext,
} from "./context";
import type { LedgerFaultMonitor } from "./faults";
import { withCurrentWorkAccess } from "./grants/current-work-access";
import { newId } from "./ids";
import { readSettings } from "./settings/settings";
import type { WriteRateLimiter } from "./write-limit";

export interface Ledger {
  db: Db;
  host: LedgerHost;
  faults: LedgerFaultMonitor;
  clock(): Instant;
  /** The time of this process's last write, according to `clock`. Undefined until the first write. */
  lastWriteAt?: Instant;
  publish(trace: WriteTrace): void;
  /**
   * Writes the queued note edits to the vault. With `gather`, Log entries stay queued for a minute, or until a call
   * with `write`.
   */
  runOutbox(entries?: "gather" | "write"): Promise<void>;
  checkWriteRate: WriteRateLimiter;
  /**
   * Sleeps for a long-polling call, and wakes early when work may have changed. Returns a refusal if the server is
   * stopping.
   */
  sleep(ms: number, hungUp?: AbortSignal): Promise<Decision>;
}

export function createReadContext(
  { db, host, faults }: Pick<Ledger, "db" | "host"> & Partial<Ledger>,
  actor: Actor,
  now: Instant,
): ReadContext {
  const settings = readSettings(db);
  const tryWrite = (write: () => void) => {
    try {
      write();
    } catch (error) {
      if (!getRefusalFromError(error)) faults?.reportError(error);
    }
  };
  const paused = actor.paused || (actor.kind === "agent" && settings.agentsPaused);
  const today = dayInTimeZone(settings.timeZone, now);
  const vault = host.vaultFor(settings);
  const ctx = { db, host, actor: { ...actor, paused }, now, today, settings, vault, tryWrite };
  return contextForActor(ctx, withCurrentWorkAccess(ctx));
}

export function createWriteContext(ctx: ReadContext, trace: WriteTrace): WriteContext {
  return { ...ctx, correlationId: newId("chg", ctx.now), trace };
}

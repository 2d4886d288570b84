import type { NudgeItem } from "@/lib/contracts/views/guardrails";
import { toTimeOfDay } from "@/lib/domain/agenda/time-of-day";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import type { EventType } from "@/lib/domain/history/event";
import { type NudgeAdapterName, NUDGE_ADAPTERS } from "@/lib/domain/nudges/adapter";
import {
  isInQuietHours,
  buildMergedNudgeMessage,
  buildNudgeMessage,
  type Nudge,
} from "@/lib/domain/nudges/nudge";
import { planNudgeSending, explainSkippedDelivery } from "@/lib/domain/nudges/plan";
import { createNudgeAdapter } from "@/lib/integrations/nudges";
import type { ReadContext, WriteTrace, WriteContext } from "@/lib/ledger/context";
import { type Ledger, createReadContext } from "@/lib/ledger/ledger";
import { writeAsSystem } from "@/lib/ledger/write";
import { newId } from "@/lib/ledger/ids";
import {
  listDeliveriesByState,
  findNudgeDelivery,
  syncNudgeFindings,
  saveNudgeDelivery,
} from "@/lib/ledger/nudges/deliveries";
import { listDueNudges, nudgeDedupeKey } from "@/lib/ledger/nudges/due";
import { readSettings } from "@/lib/ledger/settings/settings";
import { createSerialQueue } from "../serial-queue";
import { createIntervalScheduler, runInBackground } from "../timers";
import { type NudgeSender, createNudgeSender } from "./sender";

const RUN_INTERVAL_MS = 30_000;
/** The delay before sending, so that a burst of nudges is merged and another agent has time to take up a handoff. */
const DEBOUNCE_MS = 3000;
const NUDGE_TRIGGER_EVENTS: readonly EventType[] = [
  "task.submitted",
  "task.reviewed",
  "effect.requested",
  "claim.released",
  "claim.revoked",
  "lease.expired",
  "delivery.decided",
  "settings.changed",
];

export function createNudgeScheduler(ledger: Ledger, until: AbortSignal) {
  const read = () => createReadContext(ledger, SYSTEM_ACTOR, ledger.clock());
  const inTurn = createSerialQueue();
  let openPages = 0;

  const run = (how: { dryRun: boolean; boardOpen?: boolean }) =>
    inTurn(async () => {
      const ctx = read();
      const configured = NUDGE_ADAPTERS.filter((name) => ctx.settings.adapters[name]);
      const nudges = configured.length > 0 ? listDueNudges(ctx) : [];
      const items: NudgeItem[] = [];
      for (const name of configured) {
        const isLive = !how.dryRun && ctx.settings.adapters[name]?.live === true;
        items.push(...(await deliver(ctx, name, nudges, { isLive, boardOpen: how.boardOpen ?? false })));
      }
      if (!how.dryRun) writeAsSystem(ledger, (tx) => suppressObsoleteDeliveries(tx, nudges));
      return items;
    });

  function courier({ settings }: ReadContext, name: NudgeAdapterName): NudgeSender {
    const destination =
      settings.adapters[name] ??
      throwRefusal(
        refuse("not_found", `The adapter "${name}" is not set up.`, "Set it up in Settings, under Nudges."),
      );
    return createNudgeSender(ledger, name, createNudgeAdapter(name, destination));
  }

  async function deliver(
    ctx: ReadContext,
    name: NudgeAdapterName,
    nudges: Nudge[],
    { isLive, boardOpen }: { isLive: boolean; boardOpen: boolean },
  ) {
    const { db, now, settings, host } = ctx;
    const via = courier(ctx, name);
    const origin = host.origin();
    const deliveryOf = (key: string) => findNudgeDelivery(db, name, key);
    if (isLive)
      await via.lookUp(listDeliveriesByState(db, ["sending"]).filter(({ adapter }) => adapter === name));
    const quiet = isInQuietHours(settings.quietHours, toTimeOfDay(settings.timeZone, now));
    const { send, hold, leave } = planNudgeSending(nudges, deliveryOf, { now, quiet, boardOpen });

    const items = hold.map((nudge) =>
      via.item(
        buildNudgeMessage(nudge, origin),
        "skipped",
        quiet ? "It is held for quiet hours." : "The board is open.",
      ),
    );
    const newlyHeld = hold.filter(({ key }) => !deliveryOf(key));
    if (isLive && newlyHeld.length > 0) via.save(newlyHeld, () => ({ state: "held" }));
    for (const { nudge, delivery } of leave) {
      const [notice, { result, reason }] = [
        buildNudgeMessage(nudge, origin),
        explainSkippedDelivery(delivery),
      ];
      items.push(
        (isLive ? await via.reword(notice, delivery) : undefined) ?? via.item(notice, result, reason),
      );
    }
    for (const group of send) {
      const [only] = group;
      const notice =
        only && group.length === 1
          ? buildNudgeMessage(only, origin)
          : buildMergedNudgeMessage(nudgeDedupeKey(group.map(({ key }) => key).sort()), group, origin);
      items.push(
        isLive ? await via.send(notice, group) : via.item(notice, "skipped", "Dry run: this would be sent."),
      );
    }
    return items;
  }

  const test = (name: NudgeAdapterName) =>
    inTurn(async () => {
      const ctx = read();
      const via = courier(ctx, name);
      const notice = {
        key: nudgeDedupeKey([newId("test", ctx.now)]),
        title: "Docket",
        message: "This is a test. Nudges will arrive here.",
        url: ctx.host.origin(),
      };
      if (!ctx.settings.adapters[name]?.live) {
        const problem = await via.verify();
        return via.item(notice, problem ? "error" : "skipped", problem ?? "Dry run: this would be sent.");
      }
      const item = await via.send(notice, [{ key: notice.key, kind: "test", taskId: null }]);
      writeAsSystem(ledger, syncNudgeFindings);
      return item;
    });

  return {
    run,
    test,
    boardIsOpen: (closed: AbortSignal) => {
      if (closed.aborted) return;
      openPages++;
      closed.addEventListener("abort", () => openPages--);
    },
    /** Starts the timer, and returns a listener to call after each commit. */
    start() {
      const runIfLive = (always: boolean) =>
        (always || Object.values(readSettings(ledger.db).adapters).some(({ live }) => live)) &&
        run({ dryRun: false, boardOpen: openPages > 0 });
      createIntervalScheduler(ledger, until)(RUN_INTERVAL_MS, () => runIfLive(false));
      let soon: NodeJS.Timeout | undefined;
      let mayHaveEnded = false;
      return ({ events }: WriteTrace) => {
        // Run after a settings change even if no adapter is live, to clear the deliveries and findings of one that was
        // turned off.
        mayHaveEnded ||= events.includes("settings.changed");
        if (soon || !events.some((type) => NUDGE_TRIGGER_EVENTS.includes(type))) return;
        soon = setTimeout(() => {
          runInBackground(ledger, until, () => runIfLive(mayHaveEnded));
          [soon, mayHaveEnded] = [undefined, false];
        }, DEBOUNCE_MS).unref();
      };
    },
  };
}

/** Suppresses held and failed deliveries whose nudge is no longer due or whose adapter is no longer live. */
function suppressObsoleteDeliveries(tx: WriteContext, due: Nudge[]): void {
  const keys = new Set(due.map(({ key }) => key));
  for (const delivery of listDeliveriesByState(tx.db, ["held", "failed"]))
    if (!keys.has(delivery.key) || !tx.settings.adapters[delivery.adapter]?.live)
      saveNudgeDelivery(tx, delivery.adapter, delivery, () => ({ state: "suppressed", nextAt: null }));
  syncNudgeFindings(tx);
}

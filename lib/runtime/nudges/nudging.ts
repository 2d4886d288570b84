import type { NudgeItem } from "@/lib/contracts/views/oversight";
import { clockIn } from "@/lib/domain/agenda/clock";
import { SYSTEM } from "@/lib/domain/authority/actor";
import { fail, refuse } from "@/lib/domain/decision";
import { type AdapterName, ADAPTERS } from "@/lib/domain/nudges/adapter";
import { isQuiet, mergedNotice, noticeOf, type Nudge } from "@/lib/domain/nudges/nudge";
import { planSending, standingOfDelivery } from "@/lib/domain/nudges/plan";
import { adapterFor } from "@/lib/integrations/nudges";
import type { Reading, Trace, Writing } from "@/lib/ledger/context";
import { type Ledger, reading } from "@/lib/ledger/ledger";
import { asDocket } from "@/lib/ledger/write";
import { newId } from "@/lib/ledger/ids";
import { deliveriesIn, findDelivery, keepNudgeFindings, saveDelivery } from "@/lib/ledger/nudges/deliveries";
import { dueNudges, nudgeKey } from "@/lib/ledger/nudges/due";
import { readSettings } from "@/lib/ledger/settings/settings";
import { oneAtATime } from "../in-turn";
import { everyOn, inBackground } from "../sweeper";
import { type Courier, courierFor } from "./courier";

const EVERY_MS = 30_000;
/** Long enough for a burst to be merged, and for another agent to take up a handoff. */
const GATHER_MS = 3000;
const STIRS = /^(task\.(submitted|reviewed)|effect\.requested|claim\.|lease\.|nudge\.|settings\.)/;

export function createNudging(ledger: Ledger, until: AbortSignal) {
  const read = () => reading(ledger, SYSTEM, ledger.clock());
  const inTurn = oneAtATime();
  let openPages = 0;

  const run = (how: { dryRun: boolean; boardOpen?: boolean }) =>
    inTurn(async () => {
      const ctx = read();
      const configured = ADAPTERS.filter((name) => ctx.settings.adapters[name]);
      const nudges = configured.length > 0 ? dueNudges(ctx) : [];
      const items: NudgeItem[] = [];
      for (const name of configured) {
        const isLive = !how.dryRun && ctx.settings.adapters[name]?.live === true;
        items.push(...(await deliver(ctx, name, nudges, { isLive, boardOpen: how.boardOpen ?? false })));
      }
      if (!how.dryRun) asDocket(ledger, (tx) => tidyUp(tx, nudges));
      return items;
    });

  function courier({ settings }: Reading, name: AdapterName): Courier {
    const destination =
      settings.adapters[name] ??
      fail(
        refuse("not_found", `The adapter "${name}" is not set up.`, "Set it up in Settings, under Nudges."),
      );
    return courierFor(ledger, name, adapterFor(name, destination));
  }

  async function deliver(
    ctx: Reading,
    name: AdapterName,
    nudges: Nudge[],
    { isLive, boardOpen }: { isLive: boolean; boardOpen: boolean },
  ) {
    const { db, now, settings, host } = ctx;
    const via = courier(ctx, name);
    const origin = host.origin();
    const deliveryOf = (key: string) => findDelivery(db, name, key);
    if (isLive) await via.lookUp(deliveriesIn(db, ["sending"]).filter(({ adapter }) => adapter === name));
    const quiet = isQuiet(settings.quietHours, clockIn(settings.timeZone, now));
    const { send, hold, leave } = planSending(nudges, deliveryOf, { now, quiet, boardOpen });

    const items = hold.map((nudge) =>
      via.item(
        noticeOf(nudge, origin),
        "skipped",
        quiet ? "It is held for quiet hours." : "The board is open.",
      ),
    );
    const newlyHeld = hold.filter(({ key }) => !deliveryOf(key));
    if (isLive && newlyHeld.length > 0) via.save(newlyHeld, () => ({ state: "held" }));
    for (const { nudge, delivery } of leave) {
      const [notice, { result, reason }] = [noticeOf(nudge, origin), standingOfDelivery(delivery)];
      items.push(
        (isLive ? await via.reword(notice, delivery) : undefined) ?? via.item(notice, result, reason),
      );
    }
    for (const group of send) {
      const [only] = group;
      const notice =
        only && group.length === 1
          ? noticeOf(only, origin)
          : mergedNotice(nudgeKey(group.map(({ key }) => key).sort()), group, origin);
      items.push(
        isLive ? await via.send(notice, group) : via.item(notice, "skipped", "Dry run: this would be sent."),
      );
    }
    return items;
  }

  const test = (name: AdapterName) =>
    inTurn(async () => {
      const ctx = read();
      const via = courier(ctx, name);
      const notice = {
        key: nudgeKey([newId("test", ctx.now)]),
        title: "Docket",
        message: "This is a test. Nudges will arrive here.",
        url: ctx.host.origin(),
      };
      if (!ctx.settings.adapters[name]?.live) {
        const problem = await via.verify();
        return via.item(notice, problem ? "error" : "skipped", problem ?? "Dry run: this would be sent.");
      }
      const item = await via.send(notice, [{ key: notice.key, kind: "test", taskId: null }]);
      asDocket(ledger, keepNudgeFindings);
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
    /** Gives the listener for commits. */
    start() {
      const runIfLive = (always: boolean) =>
        (always || Object.values(readSettings(ledger.db).adapters).some(({ live }) => live)) &&
        run({ dryRun: false, boardOpen: openPages > 0 });
      everyOn(ledger, until)(EVERY_MS, () => runIfLive(false));
      let soon: NodeJS.Timeout | undefined;
      let mayHaveEnded = false;
      return ({ events }: Trace) => {
        // An adapter that was turned off leaves deliveries and findings to be put away.
        mayHaveEnded ||= events.includes("settings.changed");
        if (soon || !events.some((type) => STIRS.test(type))) return;
        soon = setTimeout(() => {
          inBackground(ledger, until, () => runIfLive(mayHaveEnded));
          [soon, mayHaveEnded] = [undefined, false];
        }, GATHER_MS).unref();
      };
    },
  };
}

/** Drops what was still to be sent, if its cause or its adapter has gone. */
function tidyUp(tx: Writing, due: Nudge[]): void {
  const keys = new Set(due.map(({ key }) => key));
  for (const delivery of deliveriesIn(tx.db, ["held", "failed"]))
    if (!keys.has(delivery.key) || !tx.settings.adapters[delivery.adapter]?.live)
      saveDelivery(tx, delivery.adapter, delivery, () => ({ state: "suppressed", nextAt: null }));
  keepNudgeFindings(tx);
}

import { and, inArray, sql } from "drizzle-orm";
import { tasks } from "@/db/schema";
import { isInBrowser } from "@/lib/domain/authority/actor";
import { builtInRisk, type OwnEffects, riskOfEffect, RISKS } from "@/lib/domain/authority/effects";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { isAtOrIn, sensitivityAt } from "@/lib/domain/authority/sight";
import { fail, must, refuse, refuseField } from "@/lib/domain/decision";
import { ADAPTERS } from "@/lib/domain/nudges/adapter";
import { checkStartsDry } from "@/lib/domain/nudges/delivery";
import type { Settings } from "@/lib/domain/settings";
import { atLeast, includesAll, keysOf, same } from "@/lib/domain/values";
import { taskRef } from "@/lib/domain/work/card";
import { effectiveRisk, isTodo } from "@/lib/domain/work/policy";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { Writing } from "../context";
import { revokeClaims } from "../leases/release";
import { requirePasskey } from "../passkeys/require";
import { who } from "../views";

// Settings that carry authority: what changing them takes, and what follows from it.

export function checkSettingsChange(tx: Writing, after: Partial<Settings>): void {
  const before = tx.settings;
  const { folderRules = before.folderRules, ownEffects = before.ownEffects } = after;
  const builtIn = keysOf(ownEffects).find((name) => builtInRisk(name));
  if (builtIn)
    fail(
      refuseField(
        "ownEffects",
        `"${builtIn}" is in the catalogue, and keeps its risk.`,
        "Choose another name.",
      ),
    );

  const loosens =
    Object.entries(before.folderRules).some(
      ([folder, level]) => !atLeast(SENSITIVITIES, sensitivityAt(folderRules, folder), level),
    ) ||
    keysOf({ ...before.ownEffects, ...ownEffects }).some(
      (name) => !atLeast(RISKS, riskOfEffect(name, ownEffects), riskOfEffect(name, before.ownEffects)),
    );
  if (loosens && !isInBrowser(tx.actor))
    fail(
      refuse(
        "human_required",
        "The owner's key cannot lower a folder's sensitivity or an effect's risk.",
        "Do this in the browser.",
      ),
    );

  // Each of these lets agents read files that they could not before.
  const opens =
    Boolean(after.vaultPath && before.vaultPath) ||
    Boolean(after.dropFolder ?? after.voiceDatabase) ||
    !includesAll(before.evidenceFolders, after.evidenceFolders ?? []) ||
    !includesAll(before.linkTargets, after.linkTargets ?? []);
  // And these name a program to run, or a place to send to.
  const reachesOut =
    Boolean(after.hermes ?? after.linear ?? after.backupFolder) ||
    ADAPTERS.some((name) => after.adapters?.[name] && !same(after.adapters[name], before.adapters[name]));
  checkBackupsApart({ ...before, ...after }, after);
  if (after.adapters) must(checkStartsDry(before.adapters, after.adapters));
  if (loosens || opens || reachesOut) requirePasskey(tx);
}

/** A backup holds all that is hidden, so it must not lie where agents can have files read for them. */
function checkBackupsApart(
  { backupFolder, vaultPath, dropFolder, evidenceFolders, linkTargets }: Settings,
  after: Partial<Settings>,
): void {
  const around = [vaultPath, dropFolder, ...evidenceFolders, ...linkTargets].find(
    (folder) => folder && backupFolder && isAtOrIn(backupFolder, folder),
  );
  if (around)
    fail(
      refuseField(
        after.backupFolder ? "backupFolder" : "",
        `The backups would be inside ${around}, which agents or intake can read.`,
        "Keep the two apart.",
      ),
    );
}

export function followSettingsChange(tx: Writing, after: Partial<Settings>): void {
  if (after.agentsPaused)
    revokeClaims(tx, ({ holderId }) => who(tx, holderId).kind === "agent", "All agents were paused");
  if (after.ownEffects) reassessTasks(tx, after.ownEffects);
}

/** Work that has passed the ready gate was judged at its present risk, so only drafts may follow a change. */
function reassessTasks(tx: Writing, own: OwnEffects): void {
  const open = and(inArray(tasks.status, OPEN_STATUSES), sql`${tasks.allowedEffects} <> '[]'`);
  for (const task of tx.db.select().from(tasks).where(open).all()) {
    const risk = effectiveRisk(task, own);
    if (risk !== task.effectiveRisk && task.status !== "draft" && !isTodo(task))
      fail(
        refuseField(
          "ownEffects",
          `That would change the risk of ${taskRef(task)}, which is ${task.status}.`,
          "Finish it, or make it a draft, first.",
        ),
      );
    changeTask(
      tx,
      task,
      { effectiveRisk: risk },
      { type: "task.edited", reason: "The risk of one of its effects changed" },
    );
  }
}

import { and, gt, notInArray } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { cardCounts, settings } from "@/db/schema";
import { fail, must, refuseField } from "@/lib/domain/decision";
import { SETTINGS_STREAM } from "@/lib/domain/history/event";
import { DEFAULT_SETTINGS, type Settings, sharedSettings } from "@/lib/domain/settings";
import { changesTo, keysOf, pick } from "@/lib/domain/values";
import { chooseDomain } from "@/lib/domain/work/card";
import { filePath, notePath } from "@/lib/domain/work/note-ref";
import type { Command, Host, Query, Writing } from "../context";
import { record } from "../history/record";
import { checkSettingsChange, followSettingsChange } from "./guards";

const asText = prepared((db) =>
  db.$client.prepare<[], string>("select json_group_object(name, json(value)) from settings").pluck(),
);
let lastRead = { text: "{}", parsed: DEFAULT_SETTINGS };

/** Every request reads them, so they are parsed only when they differ. */
export function readSettings(db: Db): Readonly<Settings> {
  const text = asText(db).get() ?? "{}";
  if (text !== lastRead.text)
    lastRead = { text, parsed: { ...DEFAULT_SETTINGS, ...(JSON.parse(text) as Partial<Settings>) } };
  return lastRead.parsed;
}

export const getSettings: Query<"getSettings"> = ({ actor, settings }) =>
  actor.role === "owner" ? settings : sharedSettings(settings);

export const updateSettings: Command<"updateSettings", Partial<Settings>> = {
  inspect({ host, settings: present }, { vaultPath, ...asked }) {
    const checked: Partial<Settings> = vaultPath ? { vaultPath: must(host.checkVault(vaultPath)) } : {};
    for (const field of ["linkTargets", "evidenceFolders"] as const)
      if (asked[field]) checked[field] = asked[field].map((folder) => must(host.checkFolder(field, folder)));
    const { dropFolder = checked.vaultPath && present.dropFolder, voiceDatabase } = asked;
    if (dropFolder)
      checked.dropFolder = must(
        host.checkSource("dropFolder", dropFolder, checked.vaultPath ?? present.vaultPath),
      );
    if (voiceDatabase) checked.voiceDatabase = must(host.checkSource("voiceDatabase", voiceDatabase, null));
    if (asked.backupFolder) checked.backupFolder = must(host.checkFolder("backupFolder", asked.backupFolder));
    if (asked.hermes) checked.hermes = fullPathOf(host, "hermes", asked.hermes);
    if (asked.linear?.keyFile)
      checked.linear = { ...asked.linear, keyFile: fullPathOf(host, "linear.keyFile", asked.linear.keyFile) };
    if (asked.aliases)
      checked.aliases = Object.fromEntries(
        Object.entries(asked.aliases).map(([alias, note]) => [alias, must(notePath(note))]),
      );
    for (const domain of Object.values(asked.channelDomains ?? {}))
      must(chooseDomain(asked.domains ?? present.domains, domain));
    if (asked.folderRules)
      checked.folderRules = Object.fromEntries(
        Object.entries(asked.folderRules).map(([folder, level]) => [
          must(filePath(folder.replace(/\/+$/, ""))),
          level,
        ]),
      );
    return checked;
  },
  run: (tx, input, checked) => changeSettings(tx, { ...input, ...checked }),
};

/** A job may be started from any folder. */
export function fullPathOf(host: Host, field: string, typed: string): string {
  return (
    host.fullPath(typed) ??
    fail(refuseField(field, `"${typed}" is not a full path.`, "Start it with / or ~/."))
  );
}

export function changeSettings(tx: Writing, patch: Partial<Settings>): Settings {
  const after = changesTo(tx.settings, patch);
  if (after.domains) checkNoneInUseIsLost(tx, after.domains);
  checkSettingsChange(tx, after);
  const names = keysOf(after);
  for (const name of names) {
    const value = after[name];
    tx.db
      .insert(settings)
      .values({ name, value })
      .onConflictDoUpdate({ target: settings.name, set: { value } })
      .run();
  }
  if (names.length > 0)
    record(tx, SETTINGS_STREAM, "settings.changed", { before: pick(tx.settings, names), after });
  followSettingsChange(tx, after);
  return { ...tx.settings, ...after };
}

function checkNoneInUseIsLost({ db }: Writing, domains: string[]): void {
  const used = db
    .select()
    .from(cardCounts)
    .where(and(gt(cardCounts.count, 0), notInArray(cardCounts.domain, domains)))
    .get();
  if (used)
    fail(
      refuseField(
        "domains",
        `Cards still use the domain "${used.domain}".`,
        "Keep it, or move its cards to another first.",
      ),
    );
}

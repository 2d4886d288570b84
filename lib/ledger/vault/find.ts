import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import { throwRefusal } from "@/lib/domain/decision";
import type { Note } from "@/lib/domain/notes/note";
import { minOnScale } from "@/lib/domain/values";
import { refuseMissingNote } from "@/lib/domain/work/note-ref";
import type { Vault } from "@/vault-adapter/vault";
import type { ReadContext } from "../context";
import { fail } from "../fail";

export function requireAvailableVault({ vault }: ReadContext): Vault {
  if (vault?.isAvailable()) return vault;
  if (!vault)
    fail(
      "not_found",
      "Docket has no vault.",
      "The owner can choose one in Settings, or start Docket with --vault.",
    );
  const hint = "Check that its folder is there. Cards keep their links.";
  return fail("not_found", "The vault is unavailable just now.", hint);
}

export function findNote(ctx: ReadContext, path: string): Note {
  return requireAvailableVault(ctx).read(path) ?? throwRefusal(refuseMissingNote(path));
}

export function isVaultIndexIncomplete(vault: Vault | undefined) {
  return vault !== undefined && !(vault.isIndexed() && vault.isAvailable());
}

/** A change to more paths is a sync or a first scan, and reveals nothing about any one note. */
const MAX_PATHS_TO_INSPECT = 20;

/** Returns the lowest sensitivity among the changed paths, which decides who is notified of the change. */
export function lowestSensitivityOfPaths({ vault }: ReadContext, paths: string[] | "all"): Sensitivity {
  if (paths === "all" || paths.length > MAX_PATHS_TO_INSPECT) return "normal";
  const levels = paths.map(
    (path) => vault?.read(path)?.sensitivity ?? vault?.sensitivityOf(path) ?? "normal",
  );
  return minOnScale(SENSITIVITIES, "highly_restricted", ...levels);
}

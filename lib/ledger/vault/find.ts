import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import type { Note } from "@/lib/domain/notes/note";
import { minOnScale } from "@/lib/domain/values";
import { refuseMissingNote } from "@/lib/domain/work/note-ref";
import type { Vault } from "@/vault-adapter/vault";
import type { ReadContext } from "../context";

export function requireAvailableVault({ vault }: ReadContext): Vault {
  if (vault?.isAvailable()) return vault;
  return throwRefusal(
    vault
      ? refuse(
          "not_found",
          "The vault is unavailable just now.",
          "Check that its folder is there. Cards keep their links.",
        )
      : refuse(
          "not_found",
          "Docket has no vault.",
          "The owner can choose one in Settings, or start Docket with --vault.",
        ),
  );
}

export function findNote(ctx: ReadContext, path: string): Note {
  return requireAvailableVault(ctx).read(path) ?? throwRefusal(refuseMissingNote(path));
}

export function isVaultIndexIncomplete(vault: Vault | undefined): boolean {
  return vault !== undefined && !(vault.isIndexed() && vault.isAvailable());
}

/**
 * Above this number of changed paths, the change is a sync or a first scan, and reveals nothing about any one note.
 */
const MAX_PATHS_TO_INSPECT = 20;

/** Returns the lowest sensitivity among the changed paths, which decides who is notified of the change. */
export function lowestSensitivityOfPaths({ vault }: ReadContext, paths: string[] | "all"): Sensitivity {
  if (paths === "all" || paths.length > MAX_PATHS_TO_INSPECT) return "normal";
  const levels = paths.map(
    (path) => vault?.read(path)?.sensitivity ?? vault?.sensitivityOf(path) ?? "normal",
  );
  return minOnScale(SENSITIVITIES, "highly_restricted", ...levels);
}

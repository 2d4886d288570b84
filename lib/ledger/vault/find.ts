import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { fail, refuse } from "@/lib/domain/decision";
import type { Note } from "@/lib/domain/notes/note";
import { least } from "@/lib/domain/values";
import { refuseMissingNote } from "@/lib/domain/work/note-ref";
import type { Vault } from "@/vault-adapter/vault";
import type { Reading } from "../context";

export function availableVault({ vault }: Reading): Vault {
  if (vault?.isAvailable()) return vault;
  return fail(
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

export function findNote(ctx: Reading, path: string): Note {
  return availableVault(ctx).read(path) ?? fail(refuseMissingNote(path));
}

export function isPartial(vault: Vault | undefined): boolean {
  return vault !== undefined && !(vault.isIndexed() && vault.isAvailable());
}

/** More changes than this at once are a sync or a first scan, and not news of any one note. */
const FEW = 20;

/** Who may hear that these paths changed. */
export function leastSensitiveOf({ vault }: Reading, paths: string[] | "all"): Sensitivity {
  if (paths === "all" || paths.length > FEW) return "normal";
  const levels = paths.map(
    (path) => vault?.read(path)?.sensitivity ?? vault?.sensitivityOf(path) ?? "normal",
  );
  return least(SENSITIVITIES, "highly_restricted", ...levels);
}

import { statSync } from "node:fs";
import path from "node:path";
import { accept, type Decision, refuseField } from "@/lib/domain/decision";
import { expandHomePrefix } from "@/lib/integrations/paths";
import { describeFileError } from "@/vault-adapter/disk";
import { initVault } from "@/vault-adapter/init";
import { isReadableFolder, isPathInside } from "@/vault-adapter/paths";
import { toAbsolutePath, type HomePaths } from "./home";

/** Returns the absolute path of a folder typed into a setting, or a refusal if the path is relative or unreadable. */
export function checkReadableFolder(field: string, typed: string): Decision<string> {
  const folder = expandHomePrefix(typed);
  if (!path.isAbsolute(folder))
    return refuseField(field, `"${typed}" is not a full path.`, "Start it with / or ~/.");
  return isReadableFolder(folder)
    ? accept(path.resolve(folder))
    : refuseField(
        field,
        `${folder} is not a folder that Docket can read.`,
        "Check the path, or make the folder first.",
      );
}

export function checkVaultPath(home: HomePaths, typed: string): Decision<string> {
  const folder = checkReadableFolder("vaultPath", typed);
  return folder.ok ? checkHomeOutsideVault(home, folder.value) : folder;
}

export function createVaultFolder(
  home: HomePaths,
  typed: string,
): Decision<{ vaultPath: string; made: string[] }> {
  const folder = path.isAbsolute(expandHomePrefix(typed))
    ? checkHomeOutsideVault(home, toAbsolutePath(typed))
    : checkReadableFolder("vaultPath", typed);
  if (!folder.ok) return folder;
  try {
    return accept({ vaultPath: folder.value, made: initVault(folder.value) });
  } catch (error) {
    return refuseField(
      "vaultPath",
      `A vault could not be made at ${folder.value}: ${describeFileError(error)}.`,
      "Choose a folder that you can write in.",
    );
  }
}

function checkHomeOutsideVault(home: HomePaths, vault: string): Decision<string> {
  return !isPathInside(vault, home.folder)
    ? accept(vault)
    : refuseField(
        "vaultPath",
        `Docket's home folder, ${home.folder}, would be inside the vault.`,
        "Choose another vault, or another --home.",
      );
}

export function checkIntakeSourcePath(
  home: HomePaths,
  field: "dropFolder" | "voiceDatabase",
  typed: string,
  vaultPath: string | null,
): Decision<string> {
  if (field === "voiceDatabase") {
    const file = expandHomePrefix(typed);
    return path.isAbsolute(file) &&
      statSync(file, { throwIfNoEntry: false })?.isFile() &&
      !isPathInside(home.folder, file)
      ? accept(path.resolve(file))
      : refuseField(
          field,
          `There is no such database at "${typed}".`,
          "Give its full path. OpenWhispr makes it at the first dictation.",
        );
  }
  const folder = checkReadableFolder(field, typed);
  if (!folder.ok) return folder;
  // The drop folder must not overlap the vault or the home folder, or Docket would file its own notes as new items.
  const overlaps = (other: string) => isPathInside(other, folder.value) || isPathInside(folder.value, other);
  return overlaps(home.folder) || (vaultPath && overlaps(vaultPath))
    ? refuseField(
        field,
        "The drop folder must be apart from the vault and from Docket's home folder.",
        "Choose another folder.",
      )
    : folder;
}

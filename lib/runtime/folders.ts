import { statSync } from "node:fs";
import path from "node:path";
import { accept, type Decision, refuseField } from "@/lib/domain/decision";
import { initVault } from "@/vault-adapter/init";
import { isReadableFolder, pathWithin } from "@/vault-adapter/paths";
import { causeOf } from "@/vault-adapter/stats";
import { absolute, expandTilde, type Home } from "./home";

/** The absolute path of a folder that a setting names. */
export function checkFolder(field: string, typed: string): Decision<string> {
  const folder = expandTilde(typed);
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

export function checkVault(home: Home, typed: string): Decision<string> {
  const folder = checkFolder("vaultPath", typed);
  return folder.ok ? checkApart(home, folder.value) : folder;
}

export function makeVault(home: Home, typed: string): Decision<{ vaultPath: string; made: string[] }> {
  const folder = path.isAbsolute(expandTilde(typed))
    ? checkApart(home, absolute(typed))
    : checkFolder("vaultPath", typed);
  if (!folder.ok) return folder;
  try {
    return accept({ vaultPath: folder.value, made: initVault(folder.value) });
  } catch (error) {
    return refuseField(
      "vaultPath",
      `A vault could not be made at ${folder.value}: ${causeOf(error)}.`,
      "Choose a folder that you can write in.",
    );
  }
}

function checkApart(home: Home, vault: string): Decision<string> {
  return pathWithin(vault, home.folder) === undefined
    ? accept(vault)
    : refuseField(
        "vaultPath",
        `Docket's home folder, ${home.folder}, would be inside the vault.`,
        "Choose another vault, or another --home.",
      );
}

export function checkSource(
  home: Home,
  field: "dropFolder" | "voiceDatabase",
  typed: string,
  vaultPath: string | null,
): Decision<string> {
  if (field === "voiceDatabase") {
    const file = expandTilde(typed);
    return path.isAbsolute(file) &&
      statSync(file, { throwIfNoEntry: false })?.isFile() &&
      pathWithin(home.folder, file) === undefined
      ? accept(path.resolve(file))
      : refuseField(
          field,
          `There is no such database at "${typed}".`,
          "Give its full path. OpenWhispr makes it at the first dictation.",
        );
  }
  const folder = checkFolder(field, typed);
  // Docket would otherwise file the notes that it has just written.
  const overlaps = (other: string | null) =>
    folder.ok &&
    other !== null &&
    (pathWithin(other, folder.value) ?? pathWithin(folder.value, other)) !== undefined;
  return [vaultPath, home.folder].some(overlaps)
    ? refuseField(
        field,
        "The drop folder must be apart from the vault and from Docket's home folder.",
        "Choose another folder.",
      )
    : folder;
}

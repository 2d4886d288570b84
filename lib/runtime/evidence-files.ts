import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { tryOrUndefined } from "@/lib/domain/try";
import { expandHomePrefix } from "@/lib/integrations/paths";
import { startsWithDot, isReadableFolder, relativePathIfInside, isPathInside } from "@/vault-adapter/paths";
import type { HomePaths } from "./home";

const MAX_COPY_BYTES = 10 * 1024 * 1024;

export function parseAbsolutePath(location: string): string | undefined {
  const file = location.startsWith("file://")
    ? tryOrUndefined(() => fileURLToPath(location))
    : expandHomePrefix(location);
  return file && path.isAbsolute(file) && !file.includes("\0") ? path.resolve(file) : undefined;
}

/** Matches dot folders that hold credentials or a tool's internal data, at any depth. */
const SECRET_FOLDER =
  /^\.(aws|azure|config|docker|docket|env|git|gnupg|kube|obsidian|password-store|secrets?|ssh|terraform|trash)$/i;

/**
 * Returns true if Docket may read the path as evidence. It must be inside an allowed folder. Dot folders such as
 * `.claude/worktrees` are allowed, but allowing `~` does not expose `~/.ssh` or a `.env` file.
 */
export function mayReadEvidencePath(home: HomePaths, folders: string[], file: string): boolean {
  if (isPathInside(home.folder, file)) return false;
  // Dot folders directly in the user's home hold programs' settings and tokens, so only their `worktrees` may be read.
  const [top = "", below] = relativePathIfInside(homedir(), file)?.split(path.sep) ?? [];
  const ofProgram = startsWithDot(top) && below !== "worktrees" ? top : undefined;
  return folders.some((folder) => {
    const names = relativePathIfInside(folder, file)?.split(path.sep);
    if (!names || names.some((name) => name === ofProgram || SECRET_FOLDER.test(name))) return false;
    return !startsWithDot(names.at(-1) ?? "") || isReadableFolder(file);
  });
}

/** Limits on the search for repositories, because an allowed folder can be as large as the user's home. */
const MAX_SEARCHED_FOLDERS = 5000;
const MAX_SEARCH_DEPTH = 4;

/** Yields the git repositories in or below the folders, shallowest first. */
export async function* findGitRepositories(home: HomePaths, folders: string[]): AsyncGenerator<string> {
  const queue = folders.map((folder) => ({ folder, depth: 0 }));
  for (const { folder, depth } of queue) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const isRepository = entries.some(({ name }) => name === ".git");
    if (isRepository && mayReadEvidencePath(home, folders, folder)) yield folder;
    for (const entry of depth < MAX_SEARCH_DEPTH ? entries : []) {
      // Inside a repository, search only dot folders, which is where tools keep extra worktrees.
      const mayHoldOne =
        isRepository && depth > 0 ? startsWithDot(entry.name) : entry.name !== "node_modules";
      if (!mayHoldOne || !entry.isDirectory() || SECRET_FOLDER.test(entry.name)) continue;
      if (queue.length < MAX_SEARCHED_FOLDERS)
        queue.push({ folder: path.join(folder, entry.name), depth: depth + 1 });
    }
  }
}

/**
 * Returns a file's SHA-256 digest, and its bytes if it is small enough to copy. Returns undefined if it cannot be
 * read.
 */
export async function readEvidenceFile(
  file: string,
): Promise<{ digest: string; bytes?: Buffer } | undefined> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) return undefined;
    const bytes = stats.size <= MAX_COPY_BYTES ? await readFile(file) : undefined;
    if (bytes) return { bytes, digest: hash("sha256", bytes) };
    const sha256 = createHash("sha256");
    await pipeline(createReadStream(file), sha256);
    return { digest: sha256.digest("hex") };
  } catch {
    return undefined;
  }
}

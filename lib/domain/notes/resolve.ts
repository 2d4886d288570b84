/** Returns the lower-case file name without its folder or `.md`. A file and any link to it have the same key. */
export function fileNameLookupKey(pathOrTarget: string): string {
  return toCaseInsensitiveKey(pathOrTarget.slice(pathOrTarget.lastIndexOf("/") + 1)).replace(/(\.md)+$/, "");
}

export function parentFolderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function isInFolder(path: string, folder: string): boolean {
  return folder === "" || toCaseInsensitiveKey(path).startsWith(`${toCaseInsensitiveKey(folder)}/`);
}

/**
 * Returns the files that a link could point to, with the one Obsidian would choose first. `namesakes` are the paths
 * whose file name matches the link's.
 */
export function findLinkCandidates(target: string, source: string, namesakes: string[]): string[] {
  if (target === "") return [source];
  const anchored = /^\.{0,2}\//.test(target);
  const wanted = toCaseInsensitiveKey(anchored ? toVaultRootPath(target, source) : target);
  // A target with a dot, such as "Notes v2.4", means a note unless a file has exactly that name.
  for (const ending of fileNameLookupKey(wanted).includes(".") || wanted.endsWith(".md")
    ? [wanted, `${wanted}.md`]
    : [`${wanted}.md`]) {
    const exact = namesakes.filter((path) => toCaseInsensitiveKey(path) === ending);
    if (exact.length > 0) return exact.sort().slice(0, 1);
    const matches = anchored
      ? []
      : namesakes.filter((path) => toCaseInsensitiveKey(path).endsWith(`/${ending}`));
    const far = (path: string) => Number(!isInFolder(path, parentFolderOf(source)));
    if (matches.length > 0)
      return matches.sort((a, b) => far(a) - far(b) || a.length - b.length || (a < b ? -1 : 1));
  }
  return [];
}

function toVaultRootPath(target: string, source: string): string {
  const names = target.startsWith("/") ? [] : source.split("/").slice(0, -1);
  for (const name of target.split("/")) {
    // Going above the vault's root leaves a ".." in the path, so the path matches no file.
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return names.join("/");
}

export function toCaseInsensitiveKey(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

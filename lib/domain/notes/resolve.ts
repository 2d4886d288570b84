/** A file and the links that could mean it share this key. */
export function nameKey(pathOrTarget: string): string {
  return caseless(pathOrTarget.slice(pathOrTarget.lastIndexOf("/") + 1)).replace(/(\.md)+$/, "");
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function isInFolder(path: string, folder: string): boolean {
  return folder === "" || caseless(path).startsWith(`${caseless(folder)}/`);
}

/** The files that a link could mean, with Obsidian's choice first. `namesakes` are the paths with its `nameKey`. */
export function candidatesFor(target: string, source: string, namesakes: string[]): string[] {
  if (target === "") return [source];
  const anchored = /^\.{0,2}\//.test(target);
  const wanted = caseless(anchored ? fromRoot(target, source) : target);
  // "Notes v2.4" names a note, unless there is a file called exactly that.
  for (const ending of nameKey(wanted).includes(".") || wanted.endsWith(".md")
    ? [wanted, `${wanted}.md`]
    : [`${wanted}.md`]) {
    const exact = namesakes.filter((path) => caseless(path) === ending);
    if (exact.length > 0) return exact.sort().slice(0, 1);
    const matches = anchored ? [] : namesakes.filter((path) => caseless(path).endsWith(`/${ending}`));
    const far = (path: string) => Number(!isInFolder(path, folderOf(source)));
    if (matches.length > 0)
      return matches.sort((a, b) => far(a) - far(b) || a.length - b.length || (a < b ? -1 : 1));
  }
  return [];
}

function fromRoot(target: string, source: string): string {
  const names = target.startsWith("/") ? [] : source.split("/").slice(0, -1);
  for (const name of target.split("/")) {
    // Climbing above the top leaves a ".." in the path, which no file has.
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return names.join("/");
}

export function caseless(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

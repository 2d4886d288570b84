import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import {
  type FolderSensitivityRules,
  maxSensitivityAtPath,
  effectiveNoteSensitivity,
  type Visibility,
} from "@/lib/domain/grants/visibility";
import { toCaseInsensitiveKey } from "@/lib/domain/notes/resolve";
import { sqlStringLiteral } from "@/lib/domain/text";
import { isAtLeastOnScale, keysOf } from "@/lib/domain/values";
import type { StatementCache } from "@/lib/search/cache-file";
import { sensitivityToRank } from "./schema";

/**
 * Builds the SQL conditions that say which rows of `files` a participant may see. Visibility changes only at folders
 * named by a rule or a grant, so it is worked out for each of those, and the deepest one that contains the file
 * decides.
 */
export function buildFileVisibilitySql(
  visibility: Visibility,
  rules: FolderSensitivityRules,
): FileVisibilitySql {
  const rankAt = (path: string) => {
    const limit = maxSensitivityAtPath(visibility, path);
    return limit && isAtLeastOnScale(SENSITIVITIES, limit, effectiveNoteSensitivity(rules, path))
      ? sensitivityToRank(limit)
      : -1;
  };
  const named = [...keysOf(rules), ...visibility.flat().flatMap(({ targets }) => targets.folders ?? [])];
  const elsewhere = rankAt("");
  if (named.every((folder) => rankAt(folder) === elsewhere)) {
    const visible = `+sensitivity <= ${elsewhere}`;
    return { visible, hidden: `${elsewhere < 0 ? "" : "sensitivity > 0 and "}not ${visible}` };
  }

  const cases = named
    .sort((a, b) => b.length - a.length)
    .map(
      (folder) => `when instr(key, ${sqlStringLiteral(toFolderRuleKey(folder))}) = 1 then ${rankAt(folder)}`,
    );
  const visible = `+sensitivity <= case ${cases.join(" ")} else ${elsewhere} end`;
  return { visible, hidden: `not ${visible}` };
}

export function withPathsHidden(seen: FileVisibilitySql, paths: string[]): FileVisibilitySql {
  if (paths.length === 0) return seen;
  const listed = `+path in (${paths.map(sqlStringLiteral).join(", ")})`;
  return { visible: `(${seen.visible} and not ${listed})`, hidden: `(${seen.hidden} or ${listed})` };
}

/**
 * A pair of SQL conditions on the `files` table. `hidden` is the opposite of `visible`, written so that it can use an
 * index.
 */
type FileVisibilitySql = Record<"visible" | "hidden", string>;

/** The index as one participant may see it. */
export type IndexView = FileVisibilitySql & { query: StatementCache };

export function toFolderRuleKey(path: string): string {
  return `${toCaseInsensitiveKey(path)}/`;
}

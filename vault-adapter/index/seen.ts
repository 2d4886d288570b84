import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { type FolderRules, seenAt, sensitivityAt, type Sight } from "@/lib/domain/authority/sight";
import { caseless } from "@/lib/domain/notes/resolve";
import { literal } from "@/lib/domain/text";
import { atLeast, keysOf } from "@/lib/domain/values";
import { rankOf } from "./schema";

/**
 * A condition on a row of `files`. What can be seen changes only at a folder that a rule or a grant names,
 * so the domain's answer is worked out for each of those, and the deepest that holds the file decides.
 */
export function seenCondition(sight: Sight, rules: FolderRules): Seen {
  const rankAt = (path: string) => {
    const limit = seenAt(sight, path);
    return limit && atLeast(SENSITIVITIES, limit, sensitivityAt(rules, path)) ? rankOf(limit) : -1;
  };
  const named = [...keysOf(rules), ...sight.flat().flatMap(({ targets }) => targets.folders ?? [])];
  const elsewhere = rankAt("");
  if (named.every((folder) => rankAt(folder) === elsewhere)) {
    const visible = `+sensitivity <= ${elsewhere}`;
    return { visible, hidden: `${elsewhere < 0 ? "" : "sensitivity > 0 and "}not ${visible}` };
  }

  const cases = named
    .sort((a, b) => b.length - a.length)
    .map((folder) => `when instr(key, ${literal(keyOf(folder))}) = 1 then ${rankAt(folder)}`);
  const visible = `+sensitivity <= case ${cases.join(" ")} else ${elsewhere} end`;
  return { visible, hidden: `not ${visible}` };
}

/** The second is the first's opposite, in the form that can use an index. */
export type Seen = Record<"visible" | "hidden", string>;

export function keyOf(path: string): string {
  return `${caseless(path)}/`;
}

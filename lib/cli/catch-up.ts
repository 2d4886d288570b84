import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { greeting, GROUP_NAMES } from "@/lib/domain/agenda/catch-up";
import { spellDay } from "@/lib/domain/agenda/days";
import { counted } from "@/lib/domain/text";
import { pick } from "@/lib/domain/values";
import { indented } from "./cards";
import { connect } from "./connect";
import { type CommonOptions, print, table } from "./output";

type Options = CommonOptions & { on?: string; domain?: string };

export async function catchUp(options: Options) {
  const client = connect(options, "anybody");
  const answer = await client("getCatchUp", pick(options, ["on", "domain"]));
  // A preview of another day is not a look at this one.
  const { tidied } = options.on === undefined ? await client("markSeen", {}) : { tidied: null };
  const { since } = answer;
  const parts = [
    answer.mode === "return" && greeting(answer.needs),
    ...answer.groups.map((group) => listed(GROUP_NAMES[group.key], group)),
    answer.groups.length === 0 && "Nothing needs you.",
    since &&
      since.items.length > 0 &&
      listed("Since you last looked", { count: since.items.length, items: since.items }),
    tidied &&
      `Docket tidied ${counted(tidied.count, "thing")} from the days behind. Activity lists them, and can undo it.`,
    answer.partial && "The vault is being indexed or is unavailable, so its dates may be missing.",
  ];
  print(options, answer, parts.filter(Boolean).join("\n\n"));
}

export async function briefing(options: Options) {
  const answer = await connect(options, "anybody")("getBriefing", pick(options, ["on", "domain"]));
  const { overdue, days, preparation, toReview } = answer;
  const parts = [
    ...days.map(({ on, count, items }) =>
      count > 0
        ? listed(spellDay(on), { count, items: items.map((item) => ({ ...item, on: undefined })) })
        : `${spellDay(on)}: nothing`,
    ),
    preparation.length > 0 && listed("To prepare", { count: preparation.length, items: preparation }),
    overdue.count > 0 && listed(GROUP_NAMES.overdue, overdue),
    toReview > 0 && `To review: ${toReview}`,
  ];
  print(options, answer, parts.filter(Boolean).join("\n\n"));
}

function listed(heading: string, { count, items }: { count: number; items: AgendaItem[] }): string {
  const rows = table(
    items.map(({ ref, on, title, detail, path }) => [
      ref,
      on,
      `${title}: ${detail}${path ? `, in ${path}` : ""}`,
    ]),
  );
  return `${heading} (${count})\n${indented(rows)}${count > items.length ? `\n  and ${count - items.length} more` : ""}`;
}

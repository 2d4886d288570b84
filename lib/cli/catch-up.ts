import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { formatWelcomeBack, CATCH_UP_GROUP_LABELS } from "@/lib/domain/agenda/catch-up";
import { formatFullDate } from "@/lib/domain/agenda/days";
import { formatCount } from "@/lib/domain/text";
import { pick } from "@/lib/domain/values";
import { indentLines } from "./format-cards";
import { createCliClient } from "./connect";
import { type GlobalCliOptions, printJsonOrText, formatTextTable } from "./output";

type Options = GlobalCliOptions & { on?: string; domain?: string };

export async function runCatchUpCommand(options: Options) {
  const client = createCliClient(options, "anybody");
  const answer = await client("getCatchUp", pick(options, ["on", "domain"]));
  // Previewing another day with --on does not mark today's catch-up as seen.
  const { tidied } = options.on === undefined ? await client("markSeen", {}) : { tidied: null };
  const { since } = answer;
  const parts = [
    answer.mode === "return" && formatWelcomeBack(answer.needs),
    ...answer.groups.map((group) => formatAgendaGroup(CATCH_UP_GROUP_LABELS[group.key], group)),
    answer.groups.length === 0 && "Nothing needs you.",
    since &&
      since.items.length > 0 &&
      formatAgendaGroup("Since you last looked", { count: since.items.length, items: since.items }),
    tidied &&
      `Docket tidied ${formatCount(tidied.count, "thing")} from the days behind. Activity lists them, and can undo it.`,
    answer.partial && "The vault is being indexed or is unavailable, so its dates may be missing.",
  ];
  printJsonOrText(options, answer, parts.filter(Boolean).join("\n\n"));
}

export async function runBriefingCommand(options: Options) {
  const answer = await createCliClient(options, "anybody")("getBriefing", pick(options, ["on", "domain"]));
  const { overdue, days, preparation, toReview } = answer;
  const parts = [
    ...days.map(({ on, count, items }) =>
      count > 0
        ? formatAgendaGroup(formatFullDate(on), {
            count,
            items: items.map((item) => ({ ...item, on: undefined })),
          })
        : `${formatFullDate(on)}: nothing`,
    ),
    preparation.length > 0 &&
      formatAgendaGroup("To prepare", { count: preparation.length, items: preparation }),
    overdue.count > 0 && formatAgendaGroup(CATCH_UP_GROUP_LABELS.overdue, overdue),
    toReview > 0 && `To review: ${toReview}`,
  ];
  printJsonOrText(options, answer, parts.filter(Boolean).join("\n\n"));
}

function formatAgendaGroup(
  heading: string,
  { count, items }: { count: number; items: AgendaItem[] },
): string {
  const rows = formatTextTable(
    items.map(({ ref, on, title, detail, path }) => [
      ref,
      on,
      `${title}: ${detail}${path ? `, in ${path}` : ""}`,
    ]),
  );
  return `${heading} (${count})\n${indentLines(rows)}${count > items.length ? `\n  and ${count - items.length} more` : ""}`;
}

import { ne } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { sources } from "@/db/schema";
import { type SourceView, sourceView } from "@/lib/contracts/views/guardrails";
import { maxSensitivityOnAllCards } from "@/lib/domain/grants/visibility";
import { DOCKET_SOURCE } from "@/lib/domain/guardrails/finding";
import { type BoardSummary, isBoardSnapshotStale } from "@/lib/domain/guardrails/source";
import { boardLeaseHealth, HERMES_SOURCE, LINEAR_SOURCE } from "@/lib/domain/guardrails/work-item";
import { pick } from "@/lib/domain/values";
import type { QueryHandler, ReadContext } from "../context";
import { paginateArray } from "../paging";
import { pickViewFields } from "../views";

export const listSources: QueryHandler<"listSources"> = (ctx, paging) => {
  const { hermes, linear } = ctx.settings;
  const read = selectAll(ctx.db, sources, ne(sources.id, DOCKET_SOURCE)).map(({ board }) =>
    viewSource(ctx, board),
  );
  const unread = [hermes && HERMES_SOURCE, linear && LINEAR_SOURCE].flatMap((source): SourceView[] =>
    source && !read.some((board) => board.source.startsWith(source))
      ? [{ source, state: "unread", problem: null, takenAt: null, counts: {}, skipped: 0, running: [] }]
      : [],
  );
  // Work on outside boards has no domain, so only a reader who can see cards everywhere may see it.
  return paginateArray(maxSensitivityOnAllCards(ctx.actor.visibility) ? [...read, ...unread] : [], paging);
};

function viewSource({ actor, settings, now }: ReadContext, board: BoardSummary) {
  const { problem, takenAt } = board;
  const age = isBoardSnapshotStale(board, settings.guardSeconds, now) ? "old" : "fresh";
  return pickViewFields(sourceView, {
    ...board,
    state: problem === null ? age : "unavailable",
    // Only the owner gets the real error, because it can name the owner's files.
    problem: problem && (actor.role === "owner" ? problem : "It could not be read."),
    running: board.running.flatMap((work) =>
      (work.holds.length > 0 ? work.holds : [undefined]).map((hold) => ({
        ...pick(work, ["id", "title", "status", "url", "issues"]),
        holder: hold?.holder ?? work.assignee,
        health: hold ? boardLeaseHealth(hold, settings.staleSeconds, takenAt ?? now) : null,
        leaseUntil: hold?.until ?? null,
        lastHeartbeatAt: hold?.heartbeatAt ?? null,
      })),
    ),
  });
}

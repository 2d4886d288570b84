import { ne } from "drizzle-orm";
import { sources } from "@/db/schema";
import { type SourceView, sourceView } from "@/lib/contracts/views/oversight";
import { seenEverywhere } from "@/lib/domain/authority/sight";
import { OWN_SOURCE } from "@/lib/domain/guardrails/finding";
import { type BoardSummary, isOld } from "@/lib/domain/guardrails/source";
import { healthOfHold, HERMES_SOURCE, LINEAR_SOURCE } from "@/lib/domain/guardrails/work";
import { pick } from "@/lib/domain/values";
import type { Query, Reading } from "../context";
import { pageOfAll } from "../paging";
import { project } from "../views";

export const listSources: Query<"listSources"> = (ctx, paging) => {
  const { hermes, linear } = ctx.settings;
  const read = ctx.db
    .select()
    .from(sources)
    .where(ne(sources.id, OWN_SOURCE))
    .all()
    .map(({ board }) => viewSource(ctx, board));
  const unread = [hermes && HERMES_SOURCE, linear && LINEAR_SOURCE].flatMap((source): SourceView[] =>
    source && !read.some((board) => board.source.startsWith(source))
      ? [{ source, state: "unread", problem: null, takenAt: null, counts: {}, skipped: 0, running: [] }]
      : [],
  );
  // Outside work is in no domain, so a grant on some cards does not reach it.
  return pageOfAll(seenEverywhere(ctx.actor.sight) ? [...read, ...unread] : [], paging);
};

function viewSource({ actor, settings, now }: Reading, board: BoardSummary): SourceView {
  const { problem, takenAt } = board;
  return project(sourceView, {
    ...board,
    state: problem === null ? (isOld(board, settings.guardSeconds, now) ? "old" : "fresh") : "unavailable",
    // The cause names the owner's files.
    problem: problem && (actor.role === "owner" ? problem : "It could not be read."),
    running: board.running.flatMap((work) =>
      (work.holds.length > 0 ? work.holds : [undefined]).map((hold) => ({
        ...pick(work, ["id", "title", "status", "url", "issues"]),
        holder: hold?.holder ?? work.assignee,
        health: hold ? healthOfHold(hold, settings.staleSeconds, takenAt ?? now) : null,
        leaseUntil: hold?.until ?? null,
        lastHeartbeatAt: hold?.heartbeatAt ?? null,
      })),
    ),
  });
}

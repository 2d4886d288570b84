import type { CommandHandler, QueryHandler } from "../context";
import { fail, failField } from "../fail";
import { type ImportPlan, planImport } from "./plan";
import { startOrResumeImport, writeNextImportChunk } from "./write";

export const previewImport: QueryHandler<"previewImport"> = async (ctx, asked) =>
  (await planImport(ctx, asked)).report;

export const startImport: CommandHandler<"startImport", { plan: ImportPlan; backup: string | null }> = {
  async inspect(ctx, asked) {
    const plan = await planImport(ctx, asked);
    const { damage, digest } = plan.report;
    if (asked.expectedDigest && asked.expectedDigest !== digest)
      fail(
        "version_conflict",
        "The source or the board has changed since the preview, so nothing was imported.",
        "Preview it again.",
      );
    if (damage && !asked.partial) {
      const hint = 'Nothing was imported. Export it again, or take what can be read with "partial".';
      failField("path", damage, hint);
    }
    return { plan, backup: plan.cards.length > 0 ? await ctx.host.jobs.backUp() : null };
  },
  run(tx, { kind }, { plan, backup }) {
    const progress =
      plan.cards.length > 0
        ? writeNextImportChunk(tx, startOrResumeImport(tx, kind, plan))
        : { batchId: null, left: 0 };
    return { ...plan.report, ...progress, backup };
  },
};

export const continueImport: CommandHandler<"continueImport"> = {
  run: (tx, { id }) => writeNextImportChunk(tx, id),
};

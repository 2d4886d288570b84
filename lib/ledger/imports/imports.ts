import { fail, refuseField } from "@/lib/domain/decision";
import type { Command, Query } from "../context";
import { type ImportPlan, planImport } from "./plan";
import { openImport, writeNext } from "./write";

export const previewImport: Query<"previewImport"> = async (ctx, asked) =>
  (await planImport(ctx, asked)).report;

export const startImport: Command<"startImport", { plan: ImportPlan; backup: string | null }> = {
  async inspect(ctx, asked) {
    const plan = await planImport(ctx, asked);
    const { damage } = plan.report;
    if (damage && !asked.partial) {
      const hint = 'Nothing was imported. Export it again, or take what can be read with "partial".';
      fail(refuseField("path", damage, hint));
    }
    return { plan, backup: plan.cards.length > 0 ? await ctx.host.jobs.backUp() : null };
  },
  run(tx, { kind }, { plan, backup }) {
    const progress =
      plan.cards.length > 0 ? writeNext(tx, openImport(tx, kind, plan)) : { batchId: null, left: 0 };
    return { ...plan.report, ...progress, backup };
  },
};

export const continueImport: Command<"continueImport"> = { run: (tx, { id }) => writeNext(tx, id) };

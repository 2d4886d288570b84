import { asc, eq } from "drizzle-orm";
import { templates } from "@/db/schema";
import { fail, must, notFound, refuseField } from "@/lib/domain/decision";
import { SETTINGS_STREAM } from "@/lib/domain/history/event";
import { mergePolicy, TODO_POLICY } from "@/lib/domain/work/policy";
import { checkReady } from "@/lib/domain/work/ready-gate";
import { BUILT_IN_TEMPLATES, policyFrom, type Template, templateKey } from "@/lib/domain/work/templates";
import type { Command, Query, Reading } from "../context";
import { record } from "../history/record";
import { pageOfAll } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { templateRows } from "../tables";

export const listTemplates: Query<"listTemplates"> = (ctx, paging) => pageOfAll(allTemplates(ctx), paging);

export const saveTemplate: Command<"saveTemplate"> = {
  run(tx, { name, policy: asked }) {
    if (builtIn(name)) fail(refuseField("name", `"${name}" is a built-in template.`, "Choose another name."));
    const { nextAction: _nextAction, riskLevel: _riskLevel, ...policy } = mergePolicy(TODO_POLICY, asked);
    const { ownEffects } = tx.settings;
    must(checkReady(policyFrom({ name, policy }, name, ownEffects), ownEffects));
    // Replacing a template loosens tasks that are yet to be made.
    if (templateRows.findBy(tx.db, "id", templateKey(name))) requirePasskey(tx);
    tx.db
      .insert(templates)
      .values({ id: templateKey(name), name, policy })
      .onConflictDoUpdate({ target: templates.id, set: { name, policy } })
      .run();
    record(tx, SETTINGS_STREAM, "template.saved", { after: { name, policy } });
    return { name, policy, builtIn: false };
  },
};

export const removeTemplate: Command<"removeTemplate"> = {
  run(tx, input) {
    const { id, name, policy } =
      templateRows.findBy(tx.db, "id", templateKey(input.name)) ??
      notFound("template of your own", input.name);
    tx.db.delete(templates).where(eq(templates.id, id)).run();
    record(tx, SETTINGS_STREAM, "template.removed", { before: { name, policy } });
    return { name, policy, builtIn: false };
  },
};

export function findTemplate(ctx: Reading, name: string): Template {
  const found = builtIn(name) ?? templateRows.findBy(ctx.db, "id", templateKey(name));
  if (found) return found;
  const names = allTemplates(ctx).map((template) => template.name);
  return fail(refuseField("template", `There is no template "${name}".`, `Use one of: ${names.join(", ")}.`));
}

function builtIn(name: string): Template | undefined {
  return BUILT_IN_TEMPLATES.find((template) => template.name === templateKey(name));
}

function allTemplates({ db }: Reading) {
  const own = db.select().from(templates).orderBy(asc(templates.id)).all();
  return [
    ...BUILT_IN_TEMPLATES.map((template) => ({ ...template, builtIn: true })),
    ...own.map(({ name, policy }) => ({ name, policy, builtIn: false })),
  ];
}

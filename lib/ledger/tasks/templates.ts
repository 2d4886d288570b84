import { templates } from "@/db/schema";
import { refuseWithoutReplaceFlag, throwNotFound, throwRefusal, unwrapOrThrow } from "@/lib/domain/decision";
import { SETTINGS_STREAM } from "@/lib/domain/history/event";
import { mergePolicy, TODO_POLICY } from "@/lib/domain/work/policy";
import { checkPolicyReady } from "@/lib/domain/work/ready-gate";
import {
  BUILT_IN_TEMPLATES,
  policyFromTemplate,
  type PolicyTemplate,
  normaliseTemplateName,
} from "@/lib/domain/work/templates";
import type { CommandHandler, QueryHandler, ReadContext } from "../context";
import { failField } from "../fail";
import { recordEvent } from "../history/record";
import { paginateArray } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { templateRows } from "../tables";

export const listTemplates: QueryHandler<"listTemplates"> = (ctx, paging) =>
  paginateArray(allTemplates(ctx), paging);

export const saveTemplate: CommandHandler<"saveTemplate"> = {
  run(tx, { name, policy: asked, replace }) {
    if (findBuiltInTemplate(name))
      failField("name", `"${name}" is a built-in template.`, "Choose another name.");
    const { nextAction: _nextAction, riskLevel: _riskLevel, ...policy } = mergePolicy(TODO_POLICY, asked);
    const { ownEffects } = tx.settings;
    unwrapOrThrow(checkPolicyReady(policyFromTemplate({ name, policy }, name, ownEffects), ownEffects));
    const namesake = templateRows.find(tx.db, normaliseTemplateName(name));
    if (namesake && !replace)
      throwRefusal(
        refuseWithoutReplaceFlag(
          "name",
          `There is a template "${namesake.name}" already.`,
          'Choose another name, or send "replace" to take its place.',
        ),
      );
    // Replacing a template could loosen the policy of future tasks, so it needs a passkey.
    if (namesake) requirePasskey(tx);
    templateRows.upsert(tx.db, { id: normaliseTemplateName(name), name, policy });
    recordEvent(tx, SETTINGS_STREAM, "template.saved", {
      ...(namesake && { before: { name: namesake.name, policy: namesake.policy } }),
      after: { name, policy },
    });
    return { name, policy, builtIn: false };
  },
};

export const removeTemplate: CommandHandler<"removeTemplate"> = {
  run(tx, input) {
    const { id, name, policy } =
      templateRows.find(tx.db, normaliseTemplateName(input.name)) ??
      throwNotFound("template of your own", input.name);
    templateRows.delete(tx.db, id);
    recordEvent(tx, SETTINGS_STREAM, "template.removed", { before: { name, policy } });
    return { name, policy, builtIn: false };
  },
};

export function findTemplate(ctx: ReadContext, name: string): PolicyTemplate {
  const found = findBuiltInTemplate(name) ?? templateRows.find(ctx.db, normaliseTemplateName(name));
  if (found) return found;
  const names = allTemplates(ctx).map((template) => template.name);
  return failField("template", `There is no template "${name}".`, `Use one of: ${names.join(", ")}.`);
}

function findBuiltInTemplate(name: string) {
  return BUILT_IN_TEMPLATES.find((template) => template.name === normaliseTemplateName(name));
}

function allTemplates({ db }: ReadContext) {
  const own = db.select().from(templates).orderBy(templates.id).all();
  return [
    ...BUILT_IN_TEMPLATES.map((template) => ({ ...template, builtIn: true })),
    ...own.map(({ name, policy }) => ({ name, policy, builtIn: false })),
  ];
}

import * as z from "zod";
import { BINDING_FIELDS, BINDING_SIDES } from "@/lib/domain/guardrails/binding";
import { PRIORITIES } from "@/lib/domain/work/card";

export const bindingView = z.object({
  source: z.string(),
  externalId: z.string(),
  owners: z.record(z.enum(BINDING_FIELDS), z.enum(BINDING_SIDES)),
  counterpart: z
    .object({
      missing: z.boolean(),
      at: z.string(),
      values: z
        .object({
          title: z.string(),
          priority: z.enum(PRIORITIES).nullable(),
          dueOn: z.string().nullable(),
          done: z.boolean(),
          status: z.string(),
          url: z.string().nullable(),
        })
        .nullable(),
    })
    .nullable()
    .describe("The outside issue as it was last read. Null until then."),
  differs: z.array(z.enum(BINDING_FIELDS)),
});
export type BindingView = z.infer<typeof bindingView>;

import * as z from "zod";
import type { Decision } from "@/lib/domain/decision";
import { distinct } from "@/lib/domain/values";
import { parseVaultPath, parseNotePath } from "@/lib/domain/work/note-ref";
import { DEFAULT_PAGE_SIZE, INPUT_LIMITS } from "./limits";

// Turn off Zod's compiler in the browser, because it tries `eval`, which the Content Security Policy forbids.
if (typeof window !== "undefined") z.config({ jitless: true });

const INVALID_CHARACTERS = /[\0\p{Surrogate}]/u;

/** A schema for trimmed text. The length limit counts Unicode code points, so a simple emoji is one character. */
export function textField(max = INPUT_LIMITS.text) {
  return z
    .string()
    .trim()
    .refine(
      (value) => value.length <= max || Array.from(value).length <= max,
      `is over the limit of ${max.toLocaleString("en")} characters`,
    )
    .refine((value) => !INVALID_CHARACTERS.test(value), "holds a NUL or half of a character")
    .meta({ maxLength: max });
}

export function nonEmptyTextField(max = INPUT_LIMITS.text) {
  return textField(max).min(1, "cannot be empty");
}

export function listField<T extends z.ZodType>(item: T) {
  return z.array(item).max(INPUT_LIMITS.list, `is over the limit of ${INPUT_LIMITS.list} items`);
}

export function uniqueListField<T extends z.ZodType>(item: T) {
  return listField(item).overwrite(distinct);
}

/** A schema for an id, or for a card's ref such as T-12. */
export const idField = nonEmptyTextField(INPUT_LIMITS.name);
export const nameField = nonEmptyTextField(INPUT_LIMITS.name)
  .normalize("NFC")
  .regex(/^\P{Cc}*$/u, "must be on one line");
export const shortTextField = nonEmptyTextField(INPUT_LIMITS.line);
export const titleField = nonEmptyTextField(INPUT_LIMITS.title);

/** Any day, for naming one that is already stored. */
export const storedDayField = z.iso.date("is not a real date written as YYYY-MM-DD");
/** A year such as 0027 is a slip of the hand. */
export const dayField = storedDayField.refine((day) => !day.startsWith("0"), "has a year before 1000");

export const instantField = z.iso
  .datetime({ offset: true, error: "is not a real time written as 2027-03-31T09:00:00Z", abort: true })
  .overwrite((value) => new Date(value).toISOString())
  .refine((value) => /^\d{4}-/.test(value), "is outside the years 0000 to 9999");

export const secondsField = z
  .int()
  .min(1)
  .max(366 * 24 * 60 * 60);

function pathField(read: (typed: string) => Decision<string>) {
  return shortTextField.transform((typed, context) => {
    const path = read(typed);
    if (path.ok) return path.value;
    context.addIssue({ code: "custom", message: `is not a path in the vault. ${path.refusal.detail}` });
    return z.NEVER;
  });
}

export const notePathField = pathField(parseNotePath);
/** A schema for the path of a folder, or of any kind of file, in the vault. */
export const vaultPathField = pathField((typed) => parseVaultPath(typed.replace(/(?<=.)\/$/, "")));

export const packetBytesField = z.int().min(1000).max(1_000_000);

export const noteRefField = z.strictObject({
  path: notePathField,
  heading: titleField.optional(),
});

/** A schema for one or more values of an enum. In a query string, the values are separated by commas. */
export function enumListField<const T extends readonly [string, ...string[]]>(values: T) {
  const split = (value: T[number][] | T[number]) => (typeof value === "string" ? value.split(",") : value);
  return z.preprocess(split, uniqueListField(z.enum(values)).min(1));
}

export const pageLimitField = z.coerce
  .number<number>()
  .int()
  .min(1)
  .max(INPUT_LIMITS.page, `is over the limit of ${INPUT_LIMITS.page}`)
  .default(DEFAULT_PAGE_SIZE);

export const pagingFields = {
  limit: pageLimitField,
  cursor: nonEmptyTextField().optional(),
};

export function pageSchema<T extends z.ZodType>(item: T) {
  return z.object({ items: z.array(item), total: z.int(), nextCursor: z.string().nullable() });
}

export interface Page<T> {
  items: T[];
  total: number;
  nextCursor: string | null;
}

export const emptyInput = z.strictObject({});
export const idOnlyInput = z.strictObject({ id: idField });
export const pagingInput = z.strictObject(pagingFields);
export const domainPagingInput = z.strictObject({ domain: nameField.optional(), ...pagingFields });

export const webAddressField = shortTextField.refine(
  isWebAddress,
  "must be an http or https address, without a name or password",
);

function isWebAddress(typed: string): boolean {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  return url !== undefined && /^https?:$/.test(url.protocol) && url.username + url.password === "";
}

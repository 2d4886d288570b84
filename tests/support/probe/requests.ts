import * as z from "zod";
import { type OperationName, operations } from "@/lib/contracts/operations";
import { getRefusalFromError } from "@/lib/domain/decision";
import type { TestParticipant } from "../test-app";

const NAMING = [
  "id",
  "path",
  "target",
  "stream",
  "caseId",
  "holderId",
  "messageId",
  "person",
  "parentId",
  "dependsOn",
  "after",
  "from",
];

/** Gives a way to make the least inputs that the operation takes, each with a name in one field that can name something. */
export function inputsFor(operation: OperationName, openId: string): (name: string) => object[] {
  const { input, method } = operations[operation];
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: "input" }) as any;
  const sample = (schema: any): unknown =>
    schema.enum?.[0] ??
    ({ integer: 1, number: 1, boolean: false, array: [], object: {} } as any)[schema.type] ??
    "Tooth";
  const least = Object.fromEntries(required.map((field: string) => [field, sample(properties[field])]));
  if (properties.q) least.q = "tooth";
  if (properties.question) least.question = "Which tooth?";
  if (properties.action) Object.assign(least, { action: "log", text: "Tooth" });
  if (properties.item) least.item = { channel: "mail", title: "Tooth", text: "Can you look at T-1 and C-2?" };
  if (properties.week) least.week = "current";
  if (properties.exported) least.on = "2020-01-01";
  if (properties.actions) least.actions = ["getTask"];
  if (properties.limit) least.limit = 200;

  // In some reads these are a cursor and a date, and a name there would only be refused.
  const namesNothing = method === "GET" ? ["after", ...(properties.to ? ["from"] : [])] : [];
  const naming = NAMING.filter((field) => field in properties && !namesNothing.includes(field));
  const needsName = naming.some((field) => required.includes(field));
  return (name) =>
    name === ""
      ? needsName
        ? []
        : [least]
      : naming.map((field) => ({
          ...least,
          ...(field !== "id" && properties.id && { id: openId }),
          [field]: properties[field].type === "array" ? [name] : name,
        }));
}

/** All that the reader is told, as text. */
export async function answerTo(reader: TestParticipant, operation: OperationName, input: object) {
  try {
    const value = await reader(operation, input);
    return {
      ok: true,
      text: value instanceof File ? `${value.name} ${await value.text()}` : JSON.stringify(value),
    };
  } catch (error) {
    const refusal = getRefusalFromError(error);
    // A limit would answer every request alike, and so hide a leak.
    if (!refusal || refusal.code === "rate_limited") throw error;
    return { ok: false, text: JSON.stringify(refusal) };
  }
}

import { randomUUID } from "node:crypto";

/**
 * Returns a new id: the kind, a timestamp and a random part. The timestamp keeps new ids together in an index. Callers
 * must treat ids as opaque.
 */
export function newId(kind: string, now: string): string {
  return `${kind}_${Date.parse(now).toString(36)}${randomUUID().slice(-12)}`;
}

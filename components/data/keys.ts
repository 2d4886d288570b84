import { LIMITS } from "@/lib/contracts/limits";
import type { Input, OperationName } from "@/lib/contracts/operations";

// The server fills the cache and the browser reads it, so both take their keys from here.

export type Wanted<N extends OperationName = OperationName> = readonly [
  name: N,
  input: Input<N>,
  paged?: "pages",
];

export function one<N extends OperationName>(name: N, input: Input<N>): Wanted<N> {
  return [name, input];
}

export function paged<N extends OperationName>(name: N, input: Input<N>): Wanted<N> {
  return [name, input, "pages"];
}

export function isPaged({ queryKey }: { queryKey: readonly unknown[] }): boolean {
  return queryKey[2] === "pages";
}

export const EVERYBODY = one("listParticipants", { limit: LIMITS.page });

export const DOMAIN_COOKIE = "docket-domain";

export function knownDomain(domains: string[], asked: string | undefined): string | undefined {
  return domains.find((domain) => domain === asked);
}

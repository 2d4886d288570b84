import type { OperationInput, OperationName } from "@/lib/contracts/operations";

export type ApiQueryKey<N extends OperationName = OperationName> = readonly [
  name: N,
  input: OperationInput<N>,
  paging?: "pages" | "whole",
];

export function apiQueryKey<N extends OperationName>(name: N, input: OperationInput<N>): ApiQueryKey<N> {
  return [name, input];
}

export function pagedQueryKey<N extends OperationName>(name: N, input: OperationInput<N>): ApiQueryKey<N> {
  return [name, input, "pages"];
}

export function isPagedQuery({ queryKey }: { queryKey: readonly unknown[] }): boolean {
  return queryKey[2] === "pages";
}

export const CURRENT_USER_QUERY_KEY = apiQueryKey("getMe", {});

export function findKnownDomain(domains: string[], asked: string | undefined): string | undefined {
  return domains.find((domain) => domain === asked);
}

import type { QueryClient } from "@tanstack/react-query";
import type { CurrentUserView } from "@/lib/contracts/views/people";

// A query's key is its operation and its input, followed by "pages" or "whole" for a list.

export function isPagedQuery({ queryKey }: { queryKey: readonly unknown[] }): boolean {
  return queryKey[2] === "pages";
}

export const CURRENT_USER_QUERY_KEY = ["getMe", {}];

export function getCachedUser(client: QueryClient): CurrentUserView | undefined {
  return client.getQueryData(CURRENT_USER_QUERY_KEY);
}

import type { FetchLike } from "@/lib/client/client";
import { API_ROOT, API_HEADERS } from "@/lib/contracts/protocol";

// A browser sends the sign-in cookie to every port on localhost, so requests also carry a second secret, the
// proof. The proof is kept in local storage, which only pages on this port can read.

const PROOF_STORAGE_KEY = "docket-proof";

export function saveSignInProof(proof: string): void {
  localStorage.setItem(PROOF_STORAGE_KEY, proof);
}

export function readSignInProof(): string {
  return localStorage.getItem(PROOF_STORAGE_KEY) ?? "";
}

/**
 * Runs a job under a lock that is shared by all tabs. Signing in sets the cookie just before the proof is
 * stored, and a job under this lock never sees one without the other.
 */
export async function withSignInLock<T>(job: () => Promise<T>): Promise<T> {
  return await navigator.locks.request("docket-sign-in", job);
}

const PREFETCH_URLS = [`${API_ROOT}/me`, `${API_ROOT}/settings`];

/**
 * An inline script that requests the current user and the settings, which every screen needs, while the other
 * scripts are still loading.
 */
export const SESSION_PREFETCH_SCRIPT = `{
  const headers = { "${API_HEADERS.proof}": localStorage.getItem("${PROOF_STORAGE_KEY}") ?? "" };
  const read = (url) => [url, fetch(url, { headers }).catch(() => undefined)];
  window.firstReads = new Map(${JSON.stringify(PREFETCH_URLS)}.map(read));
}`;

declare global {
  interface Window {
    firstReads?: Map<string, Promise<Response | undefined>>;
  }
}

export async function fetchWithSignInProof(...[url, request]: Parameters<FetchLike>): Promise<Response> {
  const begun = window.firstReads?.get(url);
  window.firstReads?.delete(url);
  const headers = new Headers(request.headers);
  headers.set(API_HEADERS.proof, readSignInProof());
  return (await begun) ?? fetch(url, { ...request, headers });
}

import type {
  PublicKeyCredentialCreationOptionsJSON as CreationOptions,
  PublicKeyCredentialRequestOptionsJSON as RequestOptions,
} from "@simplewebauthn/browser";
import { accept, type Decision, refuse } from "@/lib/domain/decision";

type WebAuthn = typeof import("@simplewebauthn/browser");

/** Makes a passkey, and gives the browser's answer as JSON text. */
export function createPasskey(options: unknown): Promise<Decision<string>> {
  return prompt(({ startRegistration }) => startRegistration({ optionsJSON: options as CreationOptions }));
}

/** Signs the server's challenge, and gives the assertion as JSON text. */
export function assertPasskey(options: unknown): Promise<Decision<string>> {
  return prompt(({ startAuthentication }) => startAuthentication({ optionsJSON: options as RequestOptions }));
}

/** A browser ties a passkey to a host's name, and a number is not one. */
export function hostProblem(): string | undefined {
  if (location.hostname === "localhost") return undefined;
  return `Passkeys do not work at ${location.hostname}. Open Docket at http://localhost:${location.port} instead.`;
}

async function prompt(ask: (webAuthn: WebAuthn) => Promise<unknown>): Promise<Decision<string>> {
  const stop = (detail: string) => refuse("human_required", detail, "Try again.");
  const problem = hostProblem();
  if (problem) return stop(problem);
  try {
    return accept(JSON.stringify(await ask(await import("@simplewebauthn/browser"))));
  } catch (error) {
    const name = error instanceof Error ? error.name : "";
    if (name === "InvalidStateError") return stop("This device already holds a passkey of yours.");
    // A browser does not say whether the prompt was closed, timed out or found no passkey.
    if (name === "NotAllowedError" || name === "AbortError")
      return stop("No passkey was given, so nothing has changed. Anything that you typed is still here.");
    return stop("This browser could not use a passkey, so nothing has changed.");
  }
}

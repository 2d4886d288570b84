import type {
  PublicKeyCredentialCreationOptionsJSON as CreationOptions,
  PublicKeyCredentialRequestOptionsJSON as RequestOptions,
} from "@simplewebauthn/browser";
import { accept, type Decision, refuse } from "@/lib/domain/decision";

type WebAuthn = typeof import("@simplewebauthn/browser");

/** Asks the browser to create a passkey, and returns the registration response as JSON text. */
export function createPasskey(options: unknown): Promise<Decision<string>> {
  return runPasskeyPrompt(({ startRegistration }) =>
    startRegistration({ optionsJSON: options as CreationOptions }),
  );
}

/** Asks the browser to sign the server's challenge with a passkey, and returns the assertion as JSON text. */
export function signWithPasskey(options: unknown): Promise<Decision<string>> {
  return runPasskeyPrompt(({ startAuthentication }) =>
    startAuthentication({ optionsJSON: options as RequestOptions }),
  );
}

/**
 * Returns an error message unless the page is on `localhost`. A passkey is tied to a host name, so it does
 * not work on an IP address.
 */
export function getPasskeyHostError(): string | undefined {
  if (location.hostname === "localhost") return undefined;
  return `Passkeys do not work at ${location.hostname}. Open Docket at http://localhost:${location.port} instead.`;
}

async function runPasskeyPrompt(ask: (webAuthn: WebAuthn) => Promise<unknown>): Promise<Decision<string>> {
  const stop = (detail: string) => refuse("human_required", detail, "Try again.");
  const problem = getPasskeyHostError();
  if (problem) return stop(problem);
  try {
    return accept(JSON.stringify(await ask(await import("@simplewebauthn/browser"))));
  } catch (error) {
    const name = error instanceof Error ? error.name : "";
    if (name === "InvalidStateError") return stop("This device already holds a passkey of yours.");
    // The browser does not reveal whether the passkey prompt was dismissed, timed out or found no passkey.
    if (name === "NotAllowedError" || name === "AbortError")
      return stop("No passkey was given, so nothing has changed. Anything that you typed is still here.");
    return stop("This browser could not use a passkey, so nothing has changed.");
  }
}

import { useSyncExternalStore } from "react";

// Tracks whether onboarding is in progress in this browser: the welcome guide has been shown, but not
// finished or dismissed.

const ONBOARDING_STORAGE_KEY = "docket-setting-up";

function subscribe(changed: () => void): () => void {
  addEventListener(ONBOARDING_STORAGE_KEY, changed);
  return () => removeEventListener(ONBOARDING_STORAGE_KEY, changed);
}

export function useIsOnboarding(): boolean {
  return useSyncExternalStore(subscribe, () => localStorage.getItem(ONBOARDING_STORAGE_KEY) === "yes");
}

export function startOnboarding(): void {
  if (localStorage.getItem(ONBOARDING_STORAGE_KEY) === null) saveOnboardingState("yes");
}

export function finishOnboarding(): void {
  saveOnboardingState("no");
}

function saveOnboardingState(state: "yes" | "no"): void {
  localStorage.setItem(ONBOARDING_STORAGE_KEY, state);
  dispatchEvent(new Event(ONBOARDING_STORAGE_KEY));
}

import { useSyncExternalStore } from "react";

// Whether this browser has been shown the welcome, and has neither finished nor put it away.

const KEY = "docket-setting-up";

function subscribe(changed: () => void): () => void {
  addEventListener(KEY, changed);
  return () => removeEventListener(KEY, changed);
}

export function useIsSettingUp(): boolean {
  return useSyncExternalStore(
    subscribe,
    () => localStorage.getItem(KEY) === "yes",
    () => false,
  );
}

export function beginSettingUp(): void {
  if (localStorage.getItem(KEY) === null) note("yes");
}

export function endSettingUp(): void {
  note("no");
}

function note(state: "yes" | "no"): void {
  localStorage.setItem(KEY, state);
  dispatchEvent(new Event(KEY));
}

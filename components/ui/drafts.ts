import { createContext, use, useState } from "react";

// What was entered in a form that has since left the screen. It is kept in memory only, since it may hold a secret.

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const drafts = new Map<string, Map<string, unknown>>();

/** The name under which the form around keeps its draft. */
export const DraftName = createContext<string | undefined>(undefined);

/** State that decides which fields there are, and so has to be kept with them. */
export function useDraftState<T>(key: string, first: T): [T, (value: T) => void] {
  const name = use(DraftName);
  const [value, setValue] = useState((drafts.get(name ?? "")?.get(key) as T | undefined) ?? first);
  const set = (next: T) => {
    if (name) keep(name, key, next);
    setValue(next);
  };
  return [value, set];
}

function keep(name: string, key: string, value: unknown): void {
  drafts.set(name, (drafts.get(name) ?? new Map<string, unknown>()).set(key, value));
}

function isBox(control: Control): control is HTMLInputElement {
  return control.type === "checkbox";
}

/** Fields can share a name. */
function keyOf(control: Control): string {
  const namesakes = [...(control.form?.elements ?? [])].filter(
    (other) => (other as Control).name === control.name,
  );
  return `${control.name} ${namesakes.indexOf(control)}`;
}

export function keepDraft(name: string, control: Control): void {
  keep(name, keyOf(control), isBox(control) ? control.checked : control.value);
}

export function restoreDraft(name: string, form: HTMLFormElement): void {
  for (const control of form.querySelectorAll<Control>("input[name], textarea[name], select[name]")) {
    const kept = drafts.get(name)?.get(keyOf(control));
    if (typeof kept === "string") control.value = kept;
    else if (typeof kept === "boolean" && isBox(control)) control.checked = kept;
  }
}

export function dropDraft(name: string): void {
  drafts.delete(name);
}

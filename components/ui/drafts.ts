import { createContext, use, useState } from "react";

import { SessionContext } from "../data/session";

// What was typed into a form and not yet sent. It is in local storage, so that it outlasts a reload.

type FormControl = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
type Draft = Record<string, unknown>;

const PREFIX = "docket-draft ";

/** Drafts that may hold a secret, or for which the storage has no room. */
const inMemory = new Map<string, Draft>();

let detectSecretKind: ((text: string) => string | undefined) | undefined;

/** The rules that find secrets are too large to load with every page. Until they arrive, drafts wait in memory. */
export async function loadSecretRules(): Promise<void> {
  detectSecretKind ??= (await import("@/lib/domain/secrets").catch(() => undefined))?.detectSecretKind;
  for (const [name, draft] of [...inMemory]) saveDraft(name, draft);
}

/** Provides the name under which the enclosing form stores its draft. */
export const FormDraftNameContext = createContext<string | undefined>(undefined);

/** Each person has their own drafts, in case several use one browser. */
export function useDraftName(subject: string | undefined): string | undefined {
  const me = use(SessionContext)?.me;
  return subject && me && `${PREFIX}${me.id} ${subject}`;
}

export function readDraft(name: string | undefined): Draft {
  return name ? (inMemory.get(name) ?? (JSON.parse(localStorage.getItem(name) ?? "{}") as Draft)) : {};
}

/** Undefined removes the value. */
export function keepInDraft(name: string | undefined, key: string, value: unknown): void {
  if (name) saveDraft(name, { ...readDraft(name), [key]: value });
}

function saveDraft(name: string, draft: Draft): void {
  if (!detectSecretKind) return void inMemory.set(name, draft);
  const stored = JSON.stringify(draft);
  discardFormDraft(name);
  const hasSecret = Object.values(draft).some((kept) => typeof kept === "string" && detectSecretKind?.(kept));
  if (stored !== "{}" && (hasSecret || !store(name, stored))) inMemory.set(name, draft);
}

function store(name: string, text: string): boolean {
  try {
    localStorage.setItem(name, text);
    return true;
  } catch {
    return false;
  }
}

export function discardFormDraft(name: string | undefined): void {
  if (!name) return;
  inMemory.delete(name);
  localStorage.removeItem(name);
}

export function dropAllDrafts(): void {
  inMemory.clear();
  for (const name of Object.keys(localStorage)) if (name.startsWith(PREFIX)) localStorage.removeItem(name);
}

/**
 * Like `useState`, but the value is saved in the form's draft. Use it for state that decides which fields the
 * form shows.
 */
export function useFormDraftState<T>(key: string, first: T): [T, (value: T) => void] {
  const name = use(FormDraftNameContext);
  // A field may have the same name.
  const stateKey = `state ${key}`;
  const [value, setValue] = useState(() => (readDraft(name)[stateKey] as T | undefined) ?? first);
  const set = (next: T) => {
    keepInDraft(name, stateKey, next);
    setValue(next);
  };
  return [value, set];
}

function isCheckbox(control: FormControl): control is HTMLInputElement {
  return control.type === "checkbox";
}

/** Fields can share a name. Boxes are then told apart by their values, since a list of them may grow. */
function getControlKey(control: FormControl): string {
  if (isCheckbox(control)) return `${control.name} ${control.value}`;
  const namesakes = [...(control.form?.elements ?? [])].filter(
    (other) => (other as FormControl).name === control.name,
  );
  const place = namesakes.indexOf(control);
  return place > 0 ? `${control.name} ${place}` : control.name;
}

function controlsOf(form: HTMLFormElement): FormControl[] {
  return [...form.querySelectorAll<FormControl>("input[name], textarea[name], select[name]")];
}

export function keepControl(name: string | undefined, control: FormControl): void {
  const value = isCheckbox(control) ? control.checked : control.value;
  const wasEmptied = value === "" && "defaultValue" in control && control.defaultValue === "";
  keepInDraft(name, getControlKey(control), wasEmptied ? undefined : value);
}

/** After a form that stays has been sent, its draft is whatever has been typed since. */
export function keepRest(name: string | undefined, form: HTMLFormElement): void {
  for (const control of controlsOf(form))
    if ("defaultValue" in control && control.value !== control.defaultValue) keepControl(name, control);
}

export function restoreFormDraft(name: string | undefined, form: HTMLFormElement): void {
  if (name) void loadSecretRules();
  const draft = readDraft(name);
  for (const control of controlsOf(form)) {
    const kept = draft[getControlKey(control)];
    if (typeof kept === "string") control.value = kept;
    else if (typeof kept === "boolean" && isCheckbox(control)) control.checked = kept;
  }
}

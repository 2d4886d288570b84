import clsx from "clsx";
import {
  type ComponentProps,
  createContext,
  type KeyboardEvent,
  type ReactNode,
  type SubmitEvent,
  use,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import type { Decision, Refusal } from "@/lib/domain/decision";
import { sayField, sayRefusal } from "../words/refusal";
import { Button } from "./button";
import { DraftName, dropDraft, keepDraft, restoreDraft } from "./drafts";

export interface Typed {
  text(name: string): string;
  /** Undefined if it was left blank. */
  optional(name: string): string | undefined;
  all(name: string): string[];
}

interface State {
  pending: boolean;
  refusal?: Refusal;
  /** Each of the refusal's errors has a field to stand beside. */
  besideFields?: boolean;
}

const FormState = createContext<State>({ pending: false });

/** Safari ends a composition before its Enter arrives, and marks that key only by its code. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Gives no decision when there was nothing to send. */
  submit: (typed: Typed) => Promise<Decision<unknown>> | undefined;
  onDone?: () => void;
  /** Empties the fields after a success. A refusal never does. */
  resets?: boolean;
  /** The form places its own <FormProblem>. */
  ownProblem?: boolean;
  /** Under this name its fields keep what was entered until it is sent, even if the form leaves the screen. */
  draft?: string;
}

export function Form({
  submit,
  onDone,
  resets,
  ownProblem,
  draft,
  className = "space-y-4",
  children,
  ...props
}: FormProps) {
  const [state, setState] = useState<State>({ pending: false });
  const element = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (draft && element.current) restoreDraft(draft, element.current);
  }, [draft]);

  const send = async (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    // React would carry it through a dialog's portal to a form around the dialog.
    event.stopPropagation();
    if (state.pending) return;
    const form = event.currentTarget;
    setState({ pending: true });
    const sent = new FormData(form, event.submitter);
    const result = await submit(typedIn(sent));
    if (result?.ok === false) {
      const errors = result.refusal.errors?.map(({ path, message }) => ({
        path: fieldOf(form, path),
        message,
      }));
      const besideFields = errors?.every(({ path }) => path !== "");
      flushSync(() => setState({ pending: false, refusal: { ...result.refusal, errors }, besideFields }));
      // In a long form it may be out of sight.
      if (form.contains(document.activeElement))
        form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
      return;
    }
    setState({ pending: false });
    if (resets) clearSent(form, sent);
    if (result && draft) dropDraft(draft);
    if (result) onDone?.();
  };

  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>) => {
    if (event.key !== "Enter") return;
    if (isComposing(event)) event.preventDefault();
    else if (event.metaKey || event.ctrlKey) {
      event.preventDefault();
      event.stopPropagation();
      event.currentTarget.requestSubmit(event.currentTarget.querySelector<HTMLElement>("[data-armed]"));
    }
  };

  return (
    <form
      ref={element}
      noValidate
      className={className}
      onSubmit={(event) => void send(event)}
      onKeyDown={onKeyDown}
      onInput={({ target }) => {
        if (draft) keepDraft(draft, target as HTMLInputElement);
      }}
      {...props}
    >
      <FormState value={state}>
        <DraftName value={draft}>{children}</DraftName>
        {!ownProblem && <FormProblem />}
      </FormState>
    </form>
  );
}

export function FormProblem() {
  const { refusal, besideFields } = use(FormState);
  return refusal && !besideFields && <Problem>{sayRefusal(refusal)}</Problem>;
}

/** A quick typist has begun the next entry before the last is saved. That part stays. */
function clearSent(form: HTMLFormElement, sent: FormData): void {
  const fields = [...form.querySelectorAll<HTMLInputElement | HTMLTextAreaElement>("input, textarea")];
  const since = fields.map((field) => {
    const was = sent.get(field.name);
    const rest =
      typeof was === "string" && field.value.startsWith(was) ? field.value.slice(was.length) : field.value;
    return { field, rest };
  });
  form.reset();
  for (const { field, rest } of since) if (rest) field.value = rest;
}

function typedIn(data: FormData): Typed {
  const all = (name: string) =>
    data.getAll(name).flatMap((value) => (typeof value === "string" ? value.trim() : []));
  const text = (name: string) => all(name)[0] ?? "";
  return { all, text, optional: (name) => text(name) || undefined };
}

/** The form's nearest field, or "" if it has none: `definitionOfDone.2` belongs to `definitionOfDone`. */
function fieldOf(form: HTMLFormElement, path: string): string {
  if (path === "" || form.querySelector(`[data-field="${CSS.escape(path)}"]`)) return path;
  return fieldOf(form, path.split(".").slice(0, -1).join("."));
}

export function Problem({ id, children }: { id?: string; children: ReactNode }) {
  return (
    <p id={id} role="alert" className="w-full wrap-anywhere text-bad">
      {children}
    </p>
  );
}

export function Submit(props: ComponentProps<typeof Button>) {
  return <Button type="submit" look="primary" aria-busy={use(FormState).pending} {...props} />;
}

export function Actions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center justify-end gap-2">{children}</div>;
}

interface Wiring {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

export interface Labelled {
  label: string;
  /** The input's path in the operation, so that a refusal is shown beside it. */
  name: string;
  help?: string;
  hideLabel?: boolean;
  className?: string;
}

export function Field({
  label,
  name,
  help,
  hideLabel,
  className,
  children,
}: Labelled & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  const errors = use(FormState).refusal?.errors?.filter(({ path }) => path === name) ?? [];
  return (
    <div data-field={name} className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "font-medium"}>
        {label}
      </label>
      {children({ id, name, "aria-invalid": errors.length > 0, "aria-describedby": `${id}-note` })}
      {errors.length > 0 ? (
        <Problem id={`${id}-note`}>{errors.map(({ message }) => sayField(message)).join(" ")}</Problem>
      ) : (
        <p id={`${id}-note`} className="text-xs text-muted empty:hidden">
          {help}
        </p>
      )}
    </div>
  );
}

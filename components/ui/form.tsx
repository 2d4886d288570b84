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
  type PropsWithChildren,
} from "react";
import { flushSync } from "react-dom";
import type { Decision, FieldError, Refusal } from "@/lib/domain/decision";
import { humaniseFieldError, formatRefusalMessage } from "../labels/refusal";
import { Button } from "./button";
import {
  FormDraftNameContext,
  discardFormDraft,
  keepControl,
  keepRest,
  restoreFormDraft,
  useDraftName,
} from "./drafts";

export type FormValues = ReturnType<typeof toFormValues>;

interface SubmitState {
  pending: boolean;
  refusal?: Refusal;
  /** The refusal's errors in the screen's words, each under the name of its field. */
  errors?: FieldError[];
}

const SubmitStateContext = createContext<SubmitState>({ pending: false });

/** Says whether a field is ready to be sent. A field that is not shows why itself. */
type FieldCheck = () => Promise<boolean>;

const FieldChecksContext = createContext<Set<FieldCheck> | undefined>(undefined);

/** Makes the form around a field wait for this check before it is sent. */
export function useFieldCheck(check: FieldCheck): void {
  const checks = use(FieldChecksContext);
  useLayoutEffect(() => {
    checks?.add(check);
    return () => void checks?.delete(check);
  });
}

/**
 * Returns whether a key press is part of IME composition. Safari ends the composition before its Enter key
 * arrives, and marks that key only with code 229.
 */
export function isImeComposing({ nativeEvent }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}

/** Whether this key was pressed, other than to compose a character. */
export function isKey(event: KeyboardEvent, key: string): boolean {
  return event.key === key && !isImeComposing(event);
}

export interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Sends the form's values. Returns undefined if there was nothing to send. */
  submit: (typed: FormValues) => Promise<Decision<unknown> | undefined> | Decision<unknown> | undefined;
  onDone?: () => void;
  /** Clears the fields after a successful submit. A refused submit never clears them. */
  resetOnSuccess?: boolean;
  /**
   * Set this when the form's children include <FormErrorMessage>, so that the form does not add another at
   * the end.
   */
  rendersOwnError?: boolean;
  /** Under this name its fields keep what was entered until it is sent or discarded. Never for a secret. */
  draft?: string;
}

export function Form({
  submit,
  onDone,
  resetOnSuccess,
  rendersOwnError,
  draft: subject,
  className = "space-y-4",
  children,
  ...props
}: FormProps) {
  const [state, setState] = useState<SubmitState>({ pending: false });
  const element = useRef<HTMLFormElement>(null);
  const draft = useDraftName(subject);
  useLayoutEffect(() => {
    if (element.current) restoreFormDraft(draft, element.current);
  }, [draft]);
  const [checks] = useState(() => new Set<FieldCheck>());
  // A check may change the state that `submit` reads.
  const latestSubmit = useRef(submit);
  useLayoutEffect(() => {
    latestSubmit.current = submit;
  });

  const send = async (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    // Stop the submit event, because React would bubble it through a dialog's portal to a form around the
    // dialog.
    event.stopPropagation();
    if (state.pending) return;
    const form = event.currentTarget;
    setState({ pending: true });
    if (checks.size > 0 && (await Promise.all([...checks].map((check) => check()))).includes(false)) {
      setState({ pending: false });
      form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
      return;
    }
    const sent = new FormData(form, event.submitter);
    const result = await latestSubmit.current(toFormValues(sent));
    if (result?.ok === false) {
      const errors = result.refusal.errors?.map((error) => besideField(form, error));
      flushSync(() => setState({ pending: false, refusal: result.refusal, errors }));
      // Focus the first invalid field, which may be scrolled out of view in a long form.
      if (form.contains(document.activeElement))
        form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
      form.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
      return;
    }
    setState({ pending: false });
    if (resetOnSuccess) clearSubmittedText(form, sent);
    if (result) discardFormDraft(draft);
    if (resetOnSuccess && form.isConnected) keepRest(draft, form);
    if (result) onDone?.();
  };

  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>) => {
    if (event.key !== "Enter") return;
    if (isImeComposing(event)) event.preventDefault();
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
      data-has-draft={draft && ""}
      onInput={({ target, currentTarget }) => {
        // React also brings events from a dialog's form, and some fields keep their own part of the draft.
        const control = target as HTMLInputElement;
        if (control.form === currentTarget && !control.closest("[data-own-draft]"))
          keepControl(draft, control);
      }}
      {...props}
    >
      <SubmitStateContext value={state}>
        <FormDraftNameContext value={draft}>
          <FieldChecksContext value={checks}>{children}</FieldChecksContext>
        </FormDraftNameContext>
        {!rendersOwnError && <FormErrorMessage />}
      </SubmitStateContext>
    </form>
  );
}

/** Shows why the form was refused, unless every error is already shown beside its field. */
export function FormErrorMessage() {
  const { refusal, errors } = use(SubmitStateContext);
  const isBesideFields = errors?.every(({ path }) => path !== "");
  return refusal && !isBesideFields && <ErrorText>{formatRefusalMessage(refusal)}</ErrorText>;
}

/**
 * Clears the submitted text from a form's fields, but keeps anything that the user typed while the request
 * was in flight.
 */
function clearSubmittedText(form: HTMLFormElement, sent: FormData): void {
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

function toFormValues(data: FormData) {
  const all = (name: string) =>
    data.getAll(name).flatMap((value) => (typeof value === "string" ? value.trim() : []));
  const text = (name: string) => all(name)[0] ?? "";
  return {
    all,
    text,
    /** Undefined if the field is blank. */
    optional: (name: string) => text(name) || undefined,
    checked: (name: string) => text(name) !== "",
    number: (name: string) => Number(text(name)),
    lines: (name: string) => splitList(text(name), "\n"),
    commaList: (name: string) => splitList(text(name), ","),
    oneOf: <T,>(name: string, choices: readonly T[]) => choices.find((choice) => choice === text(name)),
  };
}

export function splitList(text: string, separator: string): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

function besideField(form: HTMLFormElement, error: FieldError): FieldError {
  const path = findFieldForPath(form, error.path);
  const field = form.querySelector(`[data-field="${CSS.escape(path)}"]`);
  const number = field?.querySelector<HTMLInputElement>("input[type=number]");
  const shown = {
    label: field?.querySelector("label")?.textContent.replace(" (optional)", ""),
    typed: number?.value || undefined,
    scale: Number(number?.dataset.scale ?? 1),
  };
  return { path, message: humaniseFieldError(error, shown) };
}

/** For a form whose field has another name than the operation gives it. */
export function renameField({ path, message }: FieldError, name: string): FieldError {
  return { path: name, message: message.replace(`"${path}" `, () => `"${name}" `) };
}

/**
 * Returns the name of the form field that should show an error, or "" if there is none. For example, an error
 * at `definitionOfDone.2` belongs to `definitionOfDone`.
 */
function findFieldForPath(form: HTMLFormElement, path: string): string {
  if (path === "" || form.querySelector(`[data-field="${CSS.escape(path)}"]`)) return path;
  return findFieldForPath(form, path.split(".").slice(0, -1).join("."));
}

export function ErrorText({ id, children }: { id?: string; children: ReactNode }) {
  return (
    <p id={id} role="alert" className="w-full wrap-anywhere text-bad">
      {children}
    </p>
  );
}

export function SubmitButton(props: ComponentProps<typeof Button>) {
  return <Button type="submit" look="primary" aria-busy={use(SubmitStateContext).pending} {...props} />;
}

/** Closing a form keeps its draft. This throws the draft away. */
export function Discard({ onDone }: { onDone: () => void }) {
  const draft = use(FormDraftNameContext);
  const discard = () => {
    discardFormDraft(draft);
    onDone();
  };
  return (
    <Button look="quiet" onClick={discard}>
      Discard
    </Button>
  );
}

export function ButtonRow({ children }: PropsWithChildren) {
  return <div className="flex flex-wrap items-center justify-end gap-2">{children}</div>;
}

/** The last row of a form that sits on a page. */
export function SubmitRow({ children }: PropsWithChildren) {
  return (
    <ButtonRow>
      <SubmitButton look="plain">{children}</SubmitButton>
    </ButtonRow>
  );
}

interface ControlProps {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

export interface FormFieldProps {
  label: string;
  /** The field's name. Use its path in the operation's input, so that validation errors appear beside the field. */
  name: string;
  help?: string;
  hideLabel?: boolean;
  className?: string;
}

/** A control with its label, help and errors. Any other props are handed on to the control. */
export function FormField<P extends FormFieldProps>({
  field: { label, name, help, hideLabel, className, ...rest },
  children,
}: {
  field: P;
  children: (control: ControlProps & Omit<P, keyof FormFieldProps>) => ReactNode;
}) {
  const id = useId();
  const errors = use(SubmitStateContext).errors?.filter(({ path }) => path === name) ?? [];
  return (
    <div data-field={name} className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "font-medium"}>
        {label}
      </label>
      {children({ id, name, "aria-invalid": errors.length > 0, "aria-describedby": `${id}-note`, ...rest })}
      {errors.length > 0 ? (
        <ErrorText id={`${id}-note`}>{errors.map(({ message }) => message).join(" ")}</ErrorText>
      ) : (
        <p id={`${id}-note`} className="text-xs text-muted empty:hidden">
          {help}
        </p>
      )}
    </div>
  );
}

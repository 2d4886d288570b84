export const REFUSAL_CODES = [
  "invalid_input",
  "unauthenticated",
  "forbidden",
  "bad_origin",
  "not_eligible",
  "self_review",
  "human_required",
  "grant_widens",
  "approval_required",
  "not_found",
  "claim_conflict",
  "lease_expired",
  "claim_revoked",
  "claim_ended",
  "illegal_transition",
  "version_conflict",
  "open_work_remains",
  "request_pending",
  "busy",
  "too_large",
  "rate_limited",
  "not_ready",
  "job_failed",
  "plan_required",
  "evidence_missing",
  "secret_detected",
  "idempotency_conflict",
  "ledger_unavailable",
  "internal_error",
] as const;
export type RefusalCode = (typeof REFUSAL_CODES)[number];

export interface FieldError {
  path: string;
  message: string;
}

export interface Refusal {
  code: RefusalCode;
  /** What went wrong, for a person. */
  detail: string;
  /** What to do next. */
  hint: string;
  errors?: FieldError[];
  /** Machine-readable particulars, such as who holds a contested claim. */
  facts?: Record<string, unknown>;
}

export interface Refused {
  ok: false;
  refusal: Refusal;
}

export type Decision<T = void> = { ok: true; value: T } | Refused;

export function accept(): Decision;
export function accept<T>(value: T): Decision<T>;
export function accept(value?: unknown): Decision<unknown> {
  return { ok: true, value };
}

export function refuse(
  code: RefusalCode,
  detail: string,
  hint: string,
  more?: Pick<Refusal, "errors" | "facts">,
): Refused {
  return { ok: false, refusal: { code, detail, hint, ...more } };
}

export function refuseField(
  path: string,
  message: string,
  hint = `Correct "${path}" and try again.`,
): Refused {
  return refuse("invalid_input", message, hint, { errors: [{ path, message }] });
}

export function sentences(errors: FieldError[]): string {
  return errors.map((error) => error.message).join(" ");
}

export function fail({ refusal }: Refused): never {
  throw Object.assign(new Error(refusal.detail), { refusal });
}

export function notFound(kind: string, name: string): never {
  return fail(
    refuse(
      "not_found",
      `There is no ${kind} "${name}".`,
      `Check it against the answer or the list that the ${kind} came from.`,
    ),
  );
}

/** The accepted value. A refusal is thrown, which rolls back the transaction around it. */
export function must<T>(decision: Decision<T>): T {
  return decision.ok ? decision.value : fail(decision);
}

/** Goes by shape, because Next.js loads this module several times and `instanceof` would miss. */
export function refusalIn(error: unknown): Refusal | undefined {
  return error instanceof Error && "refusal" in error ? (error.refusal as Refusal) : undefined;
}

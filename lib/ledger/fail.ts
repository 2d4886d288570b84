import { refuse, refuseField, throwRefusal } from "@/lib/domain/decision";

/** Throws a refusal, which rolls back the enclosing transaction. */
export function fail(...refusal: Parameters<typeof refuse>): never {
  return throwRefusal(refuse(...refusal));
}

/** Throws a refusal that blames one field of the input. */
export function failField(path: string, message: string, hint?: string): never {
  return throwRefusal(refuseField(path, message, hint));
}

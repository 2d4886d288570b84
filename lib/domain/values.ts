/** Whether `value` ranks at or above `floor` on a scale, which lists its values from lowest to highest. */
export function isAtLeastOnScale<T>(scale: readonly T[], value: T, floor: T): boolean {
  return scale.indexOf(value) >= scale.indexOf(floor);
}

export function maxOnScale<T>(scale: readonly T[], first: T, ...rest: T[]): T {
  return rest.reduce((top, value) => (isAtLeastOnScale(scale, top, value) ? top : value), first);
}

export function minOnScale<T>(scale: readonly T[], first: T, ...rest: T[]): T {
  return rest.reduce((bottom, value) => (isAtLeastOnScale(scale, value, bottom) ? bottom : value), first);
}

export type PlainObject = Record<string, unknown>;

export function isPlainObject(value: unknown): value is PlainObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function keysOf<T extends object>(value: T): (keyof T & string)[] {
  return Object.keys(value) as (keyof T & string)[];
}

/**
 * Returns the keys that have the given value. Take a list of fields from a table that `satisfies Record<Field, ...>`,
 * and the compiler will ask about each field that is added later.
 */
export function keysWithValue<const T extends object, const V extends T[keyof T]>(table: T, value: V) {
  return keysOf(table).filter((key) => table[key] === value) as {
    [K in keyof T]: T[K] extends V ? K : never;
  }[keyof T][];
}

export function pick<T extends object, K extends keyof T>(value: T, keys: readonly K[]): Pick<T, K> {
  const picked = {} as Pick<T, K>;
  for (const key of keys) if (value[key] !== undefined) picked[key] = value[key];
  return picked;
}

/** Deep equality for JSON values. */
export function isDeepEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => isDeepEqual(value, (b as Record<string, unknown>)[key]))
  );
}

export function pickChangedFields<T extends object>(record: T, patch: Partial<T>): Partial<T> {
  const changed = keysOf(patch).filter((key) => !isDeepEqual(record[key], patch[key]));
  return pick<Partial<T>, keyof T>(patch, changed);
}

export function includesAll<T>(whole: readonly T[], part: readonly T[]): boolean {
  return part.every((item) => whole.includes(item));
}

/** Removes duplicates from a list, comparing items by their JSON. */
export function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((value) => [JSON.stringify(value), value])).values()];
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** A scale lists its values from the least to the greatest. */
export function atLeast<T>(scale: readonly T[], value: T, floor: T): boolean {
  return scale.indexOf(value) >= scale.indexOf(floor);
}

export function greatest<T>(scale: readonly T[], first: T, ...rest: T[]): T {
  return rest.reduce((top, value) => (atLeast(scale, top, value) ? top : value), first);
}

export function least<T>(scale: readonly T[], first: T, ...rest: T[]): T {
  return rest.reduce((bottom, value) => (atLeast(scale, value, bottom) ? bottom : value), first);
}

export function keysOf<T extends object>(value: T): (keyof T & string)[] {
  return Object.keys(value) as (keyof T & string)[];
}

export function pick<T extends object, K extends keyof T>(value: T, keys: readonly K[]): Pick<T, K> {
  const picked = {} as Pick<T, K>;
  for (const key of keys) if (value[key] !== undefined) picked[key] = value[key];
  return picked;
}

/** Deep equality for JSON values. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => same(value, (b as Record<string, unknown>)[key]))
  );
}

/** The part of a patch that would really change the record. */
export function changesTo<T extends object>(record: T, patch: Partial<T>): Partial<T> {
  return pick<Partial<T>, keyof T>(
    patch,
    keysOf(patch).filter((key) => !same(record[key], patch[key])),
  );
}

export function includesAll<T>(whole: readonly T[], part: readonly T[]): boolean {
  return part.every((item) => whole.includes(item));
}

/** Without repeats, for JSON values. */
export function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((value) => [JSON.stringify(value), value])).values()];
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

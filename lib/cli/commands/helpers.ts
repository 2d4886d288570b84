import { InvalidArgumentError } from "commander";

/** Imports a command only when it runs, so that the quick commands do not load the server's code or a parser. */
export function lazy<A extends unknown[]>(load: () => Promise<(...args: A) => void | Promise<void>>) {
  return async (...args: A) => (await load())(...args);
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER) {
  return (text: string): number => {
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ""}.`,
    );
  };
}

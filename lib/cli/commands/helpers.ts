import { type Command, InvalidArgumentError } from "commander";

/**
 * Returns a Commander action that imports its handler only when the command runs, so that quick commands do not load
 * the server's code. The handler receives the command's arguments, then its options merged with the global ones.
 */
export function lazyCommandAction(load: () => Promise<(...args: never[]) => unknown>) {
  return async function (this: Command): Promise<void> {
    await (
      await load()
    )(...([...(this.processedArgs as unknown[]), this.optsWithGlobals()] as never[]));
  };
}

export function wholeNumberParser(least: number, most = Number.MAX_SAFE_INTEGER) {
  return (text: string): number => {
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ""}.`,
    );
  };
}

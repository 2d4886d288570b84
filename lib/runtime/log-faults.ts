import { pathToFileURL } from "node:url";
import { refusalIn } from "@/lib/domain/decision";
import type { Log } from "./log";
import { ROOT } from "./root";

interface Fault {
  name: string;
  code?: string | undefined;
  frames?: string[];
  cause?: Fault;
}

const CAUSES = 3;
const FRAME = /^ {4}at (?:(?:async |new )?([\w$.<>]+)?.*? \(|async )?(.+:\d+:\d+)\)?$/;
const OURS = [`${ROOT}/`, `${pathToFileURL(ROOT).href}/`];

/** What went wrong and where. The message is left out, since it can quote a title, a note or a path. */
export function describeFault(error: unknown, causes = CAUSES): Fault {
  if (!(error instanceof Error)) return { name: typeof error };
  const { code } = error as { code?: unknown };
  return {
    name: /^[A-Za-z]{0,40}(Error|Exception)$/.test(error.name) ? error.name : "Error",
    code: typeof code === "string" && /^[A-Z][A-Z\d_]{1,60}$/.test(code) ? code : refusalIn(error)?.code,
    frames: framesOf(error),
    ...(error.cause !== undefined && causes > 0 && { cause: describeFault(error.cause, causes - 1) }),
  };
}

/** A stack begins with the message, whose lines can look like frames. */
function framesOf({ stack = "", message }: Error): string[] {
  return stack
    .replace(message, "")
    .split("\n")
    .flatMap((line) => {
      const [, name, place = ""] = FRAME.exec(line) ?? [];
      const root = place.startsWith("node:") ? "" : OURS.find((start) => place.startsWith(start));
      return root === undefined ? [] : [`${name ?? "<anonymous>"} ${place.slice(root.length)}`];
    });
}

/**
 * Docket's faults, a page's, and whatever nothing caught all end at `console.error`: Next.js offers no other way.
 * A service's output is kept in a file, so there the log's line is all that is written.
 */
export function logFaults(log: Log, { echo }: { echo: boolean }): void {
  const { error: print } = console;
  console.error = (...said: unknown[]) => {
    log("error", "fault", describeFault(said.find((part) => part instanceof Error) ?? said[0]));
    if (echo) print(...said);
  };
  if (!echo) console.warn = console.log = () => undefined;
}

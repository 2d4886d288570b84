import { pathToFileURL } from "node:url";
import { getRefusalFromError } from "@/lib/domain/decision";
import type { Logger } from "./log";
import { PACKAGE_ROOT } from "./root";

interface LoggedError {
  name: string;
  code?: string;
  frames?: string[];
  cause?: LoggedError;
}

const MAX_CAUSE_DEPTH = 3;
const STACK_FRAME_PATTERN = /^ {4}at (?:(?:async |new )?([\w$.<>]+)?.*? \(|async )?(.+:\d+:\d+)\)?$/;
const OWN_PATH_PREFIXES = [`${PACKAGE_ROOT}/`, `${pathToFileURL(PACKAGE_ROOT).href}/`];

/**
 * Returns an error's name, code and stack frames for the log. The message is left out, because it can quote a title, a
 * note or a path.
 */
export function describeErrorForLog(error: unknown, causes = MAX_CAUSE_DEPTH): LoggedError {
  if (!(error instanceof Error)) return { name: typeof error };
  const { code } = error as { code?: unknown };
  return {
    name: /^[A-Za-z]{0,40}(Error|Exception)$/.test(error.name) ? error.name : "Error",
    code:
      typeof code === "string" && /^[A-Z][A-Z\d_]{1,60}$/.test(code)
        ? code
        : getRefusalFromError(error)?.code,
    frames: safeStackFrames(error),
    ...(error.cause !== undefined && causes > 0 && { cause: describeErrorForLog(error.cause, causes - 1) }),
  };
}

/**
 * Returns the stack frames in Docket's and Node's code. The message is removed first, because its lines can look like
 * frames.
 */
function safeStackFrames({ stack = "", message }: Error): string[] {
  return stack
    .replace(message, "")
    .split("\n")
    .flatMap((line) => {
      const [, name, place = ""] = STACK_FRAME_PATTERN.exec(line) ?? [];
      const root = place.startsWith("node:")
        ? ""
        : OWN_PATH_PREFIXES.find((start) => place.startsWith(start));
      return root === undefined ? [] : [`${name ?? "<anonymous>"} ${place.slice(root.length)}`];
    });
}

/**
 * Replaces `console.error` so that errors go to the log. Errors from Docket, from pages and from uncaught exceptions
 * all arrive there, and Next.js has no other hook. With `echo` off, as in a service whose output is saved to a file,
 * nothing is printed.
 */
export function logConsoleErrors(log: Logger, { echo }: { echo: boolean }): void {
  const { error: print } = console;
  console.error = (...parts: unknown[]) => {
    log("error", "fault", describeErrorForLog(parts.find((part) => part instanceof Error) ?? parts[0]));
    if (echo) print(...parts);
  };
  if (!echo) console.warn = console.log = () => undefined;
}

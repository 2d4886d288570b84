import type { Adapter, Notice } from "@/lib/domain/nudges/adapter";
import { osascript } from "./osascript";
import { programProblem, runProgram, type Invocation } from "./program";

const TIMEOUT_MS = 15_000;

const SCRIPT = `function run(argv) {
  const notice = JSON.parse(argv[0]);
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  app.displayNotification(notice.message, { withTitle: notice.title });
}`;

export function desktopAdapter(platform = process.platform): Adapter {
  const mac = platform === "darwin";
  const argumentOf = ({ title, message }: Notice) => ({ title, message });
  return {
    render: (notice) => (mac ? argumentOf(notice) : notifySend(notice)),
    verify: () => Promise.resolve(programProblem(mac ? "osascript" : "notify-send")),
    async send(notice) {
      const invocation = mac ? osascript(SCRIPT, argumentOf(notice)) : notifySend(notice);
      return (await runProgram(invocation, TIMEOUT_MS)).sending;
    },
  };
}

function notifySend({ title, message, url }: Notice): Invocation {
  // notify-send reads backslash escapes in the body, and the desktop then reads it as markup.
  const body = `${message}\n${url}`
    .trim()
    .replaceAll("\\", "\\\\")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  const texts = [title, body].map((text) => text.replaceAll("\0", ""));
  return { program: "notify-send", args: ["--app-name=Docket", "--", ...texts] };
}

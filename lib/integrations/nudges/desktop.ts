import type { NudgeAdapter, NudgeMessage } from "@/lib/domain/nudges/adapter";
import { osascriptInvocation } from "./osascript";
import { explainMissingProgram, runNudgeProgram, type ProgramInvocation } from "./program";

const TIMEOUT_MS = 15_000;

const NOTIFICATION_SCRIPT = `function run(argv) {
  const notice = JSON.parse(argv[0]);
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  app.displayNotification(notice.message, { withTitle: notice.title });
}`;

export function createDesktopNudgeAdapter(platform = process.platform): NudgeAdapter {
  const mac = platform === "darwin";
  const argumentOf = ({ title, message }: NudgeMessage) => ({ title, message });
  return {
    render: (notice) => (mac ? argumentOf(notice) : notifySendInvocation(notice)),
    verify: () => Promise.resolve(explainMissingProgram(mac ? "osascript" : "notify-send")),
    async send(notice) {
      const invocation = mac
        ? osascriptInvocation(NOTIFICATION_SCRIPT, argumentOf(notice))
        : notifySendInvocation(notice);
      const { sending } = await runNudgeProgram(invocation, TIMEOUT_MS);
      // osascript succeeds even when macOS drops the notification, as it does without permission or during a Focus
      // mode.
      return mac && sending.outcome === "sent" ? { outcome: "unconfirmed" } : sending;
    },
  };
}

function notifySendInvocation({ title, message, url }: NudgeMessage): ProgramInvocation {
  // The body is escaped twice: notify-send interprets backslashes, and the desktop then interprets the result as
  // markup.
  const body = `${message}\n${url}`
    .trim()
    .replaceAll("\\", "\\\\")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  const texts = [title, body].map((text) => text.replaceAll("\0", ""));
  return { program: "notify-send", args: ["--app-name=Docket", "--", ...texts] };
}

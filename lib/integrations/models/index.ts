import type { CallModel } from "@/lib/domain/model/call";

/** Calls the chosen model. Each kind's code is loaded on its first call, so a Docket with no model pays nothing. */
export const callModel: CallModel = async (setting, prompt, signal) => {
  if (setting.kind === "command") return (await import("./command")).callCommand(setting, prompt, signal);
  if (setting.kind === "claude") return (await import("./claude")).callClaude(setting, prompt, signal);
  return (await import("./api")).callApi(setting, prompt, signal);
};

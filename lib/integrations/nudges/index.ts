import type { NudgeAdapter, NudgeAdapterName, NudgeDestinations } from "@/lib/domain/nudges/adapter";
import { createCommandNudgeAdapter } from "./command";
import { createDesktopNudgeAdapter } from "./desktop";
import { createNtfyNudgeAdapter } from "./ntfy";
import { createRemindersNudgeAdapter } from "./reminders";
import { createWebhookNudgeAdapter } from "./webhook";

const ADAPTER_FACTORIES: { [N in NudgeAdapterName]: (destination: NudgeDestinations[N]) => NudgeAdapter } = {
  desktop: () => createDesktopNudgeAdapter(),
  reminders: createRemindersNudgeAdapter,
  ntfy: createNtfyNudgeAdapter,
  webhook: createWebhookNudgeAdapter,
  command: createCommandNudgeAdapter,
};

export function createNudgeAdapter<N extends NudgeAdapterName>(
  name: N,
  destination: NudgeDestinations[N],
): NudgeAdapter {
  return ADAPTER_FACTORIES[name](destination);
}

import type { Adapter, AdapterName, Destinations } from "@/lib/domain/nudges/adapter";
import { commandAdapter } from "./command";
import { desktopAdapter } from "./desktop";
import { ntfyAdapter } from "./ntfy";
import { remindersAdapter } from "./reminders";
import { webhookAdapter } from "./webhook";

const MAKERS: { [N in AdapterName]: (destination: Destinations[N]) => Adapter } = {
  desktop: () => desktopAdapter(),
  reminders: remindersAdapter,
  ntfy: ntfyAdapter,
  webhook: webhookAdapter,
  command: commandAdapter,
};

export function adapterFor<N extends AdapterName>(name: N, destination: Destinations[N]): Adapter {
  return MAKERS[name](destination);
}

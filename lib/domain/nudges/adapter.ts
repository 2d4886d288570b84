export const ADAPTERS = ["desktop", "reminders", "ntfy", "webhook", "command"] as const;
export type AdapterName = (typeof ADAPTERS)[number];

/** Where each adapter delivers. A token is kept in a file of the owner's, and never in the ledger. */
export interface Destinations {
  desktop: object;
  reminders: { list: string };
  ntfy: { server: string; topic: string; tokenFile?: string | undefined };
  webhook: { url: string; tokenFile?: string | undefined };
  /** The program, and then its arguments. */
  command: { command: string[] };
}

/** One that is left out is off, and one that is not live only shows what it would send. */
export type AdapterSettings = { [N in AdapterName]?: (Destinations[N] & { live: boolean }) | undefined };

/** All that an adapter is told. */
export interface Notice {
  /** The same for every attempt. It says nothing about the work. */
  key: string;
  title: string;
  message: string;
  url: string;
}

export type Sending =
  | { outcome: "sent" }
  /** It is certain that nothing arrived. */
  | { outcome: "failed"; reason: string; retryAfterSeconds?: number }
  /** It may have arrived. */
  | { outcome: "unknown"; reason: string };

/** None of its methods throws. */
export interface Adapter {
  /** Exactly what it would hand over, less any token. */
  render(notice: Notice): unknown;
  /** What is wrong with the destination, if anything. It writes nothing. */
  verify(): Promise<string | undefined>;
  send(notice: Notice): Promise<Sending>;
  /** Whether one with that key has arrived since that instant. Undefined if the destination cannot say. */
  find?(key: string, since: string): Promise<boolean | undefined>;
  /** Rewords one that is there, and never makes one. False if there was none to reword. */
  update?(notice: Notice): Promise<boolean>;
}

import type { Instant, Time } from "../agenda/time";

export const INTAKE_CHANNELS = ["voice", "mail", "calendar", "meeting", "capture"] as const;
export type IntakeChannel = (typeof INTAKE_CHANNELS)[number];

/** What every reader makes of its input. It is data, whatever it says. */
export interface Item {
  channel: IntakeChannel;
  /** With the channel, it keeps the item from being filed twice. */
  externalId: string;
  occurredAt: Instant;
  title?: string;
  text: string;
  /** Addresses are as mail writes them: `Name <a@b>`. */
  from?: string;
  to?: string[];
  threadId?: string;
  inReplyTo?: string;
  references?: string[];
  /** Its headers say that it is a newsletter or was sent by a machine. */
  bulk?: boolean;
  /** Their names. The files are not kept. */
  attachments?: string[];
  speakers?: string[];
  event?: CalendarEvent;
  /** The name of the file that it was read from. */
  origin?: string;
  /** Why it could not be read, in whole or in part. It then goes to the inbox. */
  problem?: string;
}

/** A calendar item's `from` is the organiser, and its `to` the attendees. */
export interface CalendarEvent {
  uid: string;
  /** For one changed occurrence of a series: the start that it would have had. */
  recurrenceId?: Time;
  sequence: number;
  cancelled: boolean;
  /** Days if it lasts all day. The end is not part of it. */
  start: Time;
  end?: Time;
  place?: string;
  /** For a series: its DTSTART, RRULE, RDATE and EXDATE lines, with zones under their IANA names. */
  recurrence?: string;
}

/** The owner's choice for the channel, unless that domain has gone since. */
export function domainOfChannel(
  { domains, channelDomains }: { domains: string[]; channelDomains: Partial<Record<IntakeChannel, string>> },
  channel: IntakeChannel,
): string | undefined {
  return domains.find((domain) => domain === channelDomains[channel]);
}

import type { IntakeChannel } from "./item";

/** How one channel differs from another. */
export interface ChannelTraits {
  /** What one item is called in a sentence. */
  noun: string;
  /** The word that starts an item's line in a person's Log. */
  logLabel: string;
  /**
   * Whose words an item holds. A sender can be anybody, including the owner or a machine, and can be owed a task or
   * answer a wait. An organiser only invites.
   */
  author: "owner" | "sender" | "organiser";
  /** The owner typed the item into Docket, so it is taken at its word and needs no approval. */
  isTypedByOwner: boolean;
  /** The owner is making a note for themselves, so it can be an idea, and they can be asked whom a name means. */
  isNoteToSelf: boolean;
  /** The item is an event. It can be dated in the future, and is filed without questions or new notes for people. */
  isEvent: boolean;
  /** The item records several speakers, and can belong to an appointment. */
  isConversation: boolean;
  /** The text can have a greeting, a signature, and quoted or forwarded messages. */
  hasMailLayout: boolean;
  /** The item has no subject line, so the start of its text stands in for one. */
  hasTopicInText: boolean;
}

export const CHANNEL_TRAITS: Record<IntakeChannel, ChannelTraits> = {
  voice: {
    noun: "a voice note",
    logLabel: "Voice note",
    author: "owner",
    isTypedByOwner: false,
    isNoteToSelf: true,
    isEvent: false,
    isConversation: false,
    hasMailLayout: false,
    hasTopicInText: true,
  },
  mail: {
    noun: "a mail",
    logLabel: "Mail",
    author: "sender",
    isTypedByOwner: false,
    isNoteToSelf: false,
    isEvent: false,
    isConversation: false,
    hasMailLayout: true,
    hasTopicInText: false,
  },
  calendar: {
    noun: "a calendar event",
    logLabel: "Calendar",
    author: "organiser",
    isTypedByOwner: false,
    isNoteToSelf: false,
    isEvent: true,
    isConversation: false,
    hasMailLayout: false,
    hasTopicInText: false,
  },
  meeting: {
    noun: "a meeting",
    logLabel: "Meeting",
    author: "owner",
    isTypedByOwner: false,
    isNoteToSelf: false,
    isEvent: false,
    isConversation: true,
    hasMailLayout: false,
    hasTopicInText: false,
  },
  capture: {
    noun: "a capture",
    logLabel: "Capture",
    author: "owner",
    isTypedByOwner: true,
    isNoteToSelf: true,
    isEvent: false,
    isConversation: false,
    hasMailLayout: false,
    hasTopicInText: false,
  },
};

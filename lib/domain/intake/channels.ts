import type { IntakeChannel } from "./item";

/** Everything that intake does differently from one channel to another. */
export interface ChannelDescription {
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
  /** How much of the text the planner reads. */
  maxScannedChars: number;
  /** Where the planner looks for tasks. */
  tasksFrom: "requests" | "actionItems" | "errands" | "wholeText" | "nothing";
  /** What else counts as a task when none is stated. */
  impliedTasks: "billsAndQuestions" | "thingsFallingDue" | "nothing";
  /** What makes an item that joins no case open a new one. */
  opensCaseFor: readonly ("tasks" | "waiting")[];
  /** A name in the text that matches nobody gets a new note. */
  addsNamedStrangers: boolean;
  /** What happens to an item that has nothing to do and names nobody. A courtesy is a short "thanks" or "got it". */
  whenUnclear: "file" | "ask" | "askUnlessCourtesy";
  /** The reason that is shown for linking a recipient, attendee or speaker. */
  participantReason: string;
  /** The reason that is shown for joining the case of an earlier, related item. */
  threadReason: string;
}

const SHORT_TEXT_CHARS = 20_000;
const TOOK_PART = "They took part";
const EVENT_IN_CASE = "Its calendar event belongs to the case";

export const CHANNELS: Record<IntakeChannel, ChannelDescription> = {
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
    maxScannedChars: SHORT_TEXT_CHARS,
    tasksFrom: "errands",
    impliedTasks: "thingsFallingDue",
    opensCaseFor: ["tasks", "waiting"],
    addsNamedStrangers: true,
    whenUnclear: "ask",
    participantReason: TOOK_PART,
    threadReason: EVENT_IN_CASE,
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
    // Anything later in a mail is usually a log or a pasted document.
    maxScannedChars: SHORT_TEXT_CHARS,
    tasksFrom: "requests",
    impliedTasks: "billsAndQuestions",
    opensCaseFor: ["tasks"],
    addsNamedStrangers: false,
    whenUnclear: "askUnlessCourtesy",
    participantReason: "It is your mail with them",
    threadReason: "It is in the same thread",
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
    maxScannedChars: SHORT_TEXT_CHARS,
    tasksFrom: "nothing",
    impliedTasks: "nothing",
    opensCaseFor: [],
    addsNamedStrangers: false,
    whenUnclear: "file",
    participantReason: TOOK_PART,
    threadReason: EVENT_IN_CASE,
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
    maxScannedChars: 200_000,
    tasksFrom: "actionItems",
    impliedTasks: "nothing",
    opensCaseFor: ["tasks"],
    addsNamedStrangers: false,
    whenUnclear: "file",
    participantReason: TOOK_PART,
    threadReason: EVENT_IN_CASE,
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
    maxScannedChars: SHORT_TEXT_CHARS,
    tasksFrom: "wholeText",
    impliedTasks: "nothing",
    opensCaseFor: [],
    addsNamedStrangers: false,
    whenUnclear: "file",
    participantReason: TOOK_PART,
    threadReason: EVENT_IN_CASE,
  },
};

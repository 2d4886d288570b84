import { isOperationName, type OperationName, operations } from "@/lib/contracts/operations";
import { TRANSITION_ACTIONS } from "@/lib/domain/grants/transition-actions";
import type { TaskStatus } from "@/lib/domain/work/task";
import { TASK_STATUS_BADGES } from "./labels";

/** Verb phrases for the operations whose own description does not start with a suitable one. */
const ACTION_PHRASE_OVERRIDES: Partial<Record<OperationName, string>> = {
  claimTask: "claim a task",
  claimNext: "claim the most pressing task",
  submit: "submit work",
  getTask: "read a task",
  getCase: "read a case",
  getPacket: "read a task’s packet",
  getCatchUp: "read the catch-up",
  getBriefing: "read the briefing",
  exportCalendar: "export the calendar",
  getWeeklyReview: "see where the weekly review stands",
  updateAppointment: "change an appointment",
  getMe: "ask who it is",
  getOpenApi: "read the API reference",
  getPasskeyOptions: "begin adding a passkey",
  getVault: "see the state of the vault",
  listEvents: "read the history",
  listNotes: "list notes",
  getNotePresence: "check that a note is there",
  resolveLink: "follow a link between notes",
  noteHandoff: "add to a handoff",
  writeNote: "write a note",
  updateParticipant: "change a participant",
  retireParticipant: "retire a participant",
  revokeGrant: "revoke a grant",
  getWatermark: "see how far a channel is filed",
  prepareItem: "ask what Docket knows about an item",
  getConvergence: "count the corrections",
  signIn: "sign in",
};

/**
 * Returns a verb phrase for an operation or status change, such as "claim a task", to follow "may" or "tried
 * to".
 */
export function describeGrantAction(action: string): string {
  if (TRANSITION_ACTIONS.includes(action)) {
    const statuses = (action.split(":").slice(1) as TaskStatus[]).map(
      (status) => TASK_STATUS_BADGES[status][0],
    );
    return `move a task from ${statuses.join(" to ")}`;
  }
  if (!isOperationName(action)) return "do something that Docket does not know";
  const [opening = ""] = operations[action].description.split(/[.,:;]/);
  return ACTION_PHRASE_OVERRIDES[action] ?? opening.charAt(0).toLowerCase() + opening.slice(1);
}

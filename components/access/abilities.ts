import type { OperationName } from "@/lib/contracts/operations";
import { stepAction } from "@/lib/domain/authority/steps";
import { includesAll } from "@/lib/domain/values";
import { OPEN_STATUSES } from "@/lib/domain/work/task";

/** Actions that make sense only together, under the words that a person would use. */
export interface Ability {
  words: string;
  actions: readonly string[];
  /** A grant allows only its own actions on its own targets, so it has to carry the reads as well. */
  needs?: Ability;
  on: "cards" | "notes";
}

const named = (...names: OperationName[]) => names;

export const READ_CARDS: Ability = {
  words: "read cards",
  on: "cards",
  actions: named(
    "getCase",
    "listCases",
    "getTask",
    "listTasks",
    "getPacket",
    "listTemplates",
    "getEffect",
    "getEvidence",
    "getEvidenceFile",
    "listReviewQueue",
    "listLeases",
    "listHandoffs",
    "listRuns",
    "listEvents",
    "listParticipants",
    "getMessage",
    "listInbox",
    "listAppointments",
    "getAppointment",
    "exportCalendar",
    "listAgenda",
    "listActiveCases",
    "listLists",
    "getBriefing",
    "getWeek",
    "getWeeklyReview",
    "readCapture",
    "listSkills",
    "getCatchUp",
    "markSeen",
  ),
};

export const READ_NOTES: Ability = {
  words: "read notes",
  on: "notes",
  actions: named("getVault", "listNotes", "getNote", "getNotePresence", "resolveLink", "getAttachment"),
};

/** It finds cards and notes alike, so it comes only with both ways of reading. */
const SEARCH: OperationName = "search";

function onCards(words: string, actions: readonly string[]): Ability {
  return { words, actions, needs: READ_CARDS, on: "cards" };
}

export const EDIT_TASKS = onCards(
  "make and edit tasks",
  named("createTask", "updateTask", "moveTask", "completeTask", "trackLine"),
);
export const EDIT_CASES = onCards(
  "make and edit cases",
  named("createCase", "updateCase", "updateLists", "undoChange"),
);
export const DECIDE_EFFECTS = onCards("approve effects", named("decideEffect"));

export const DECIDE_PROPOSALS = onCards("approve plans for filing", named("decideProposal"));
export const WRITE_NOTES: Ability = {
  words: "write notes",
  on: "notes",
  actions: named("writeNote", "getNoteWrite"),
  needs: READ_NOTES,
};

export const ABILITIES: Ability[] = [
  READ_CARDS,
  READ_NOTES,
  onCards("comment", named("commentOnCase", "commentOnTask")),
  onCards(
    "claim and work on tasks",
    named(
      "claimNext",
      "claimTask",
      "heartbeat",
      "postPlan",
      "addEvidence",
      "reportModelCall",
      "requestEffect",
      "markEffectUsed",
      "submit",
      "releaseClaim",
      "noteHandoff",
    ),
  ),
  onCards("review", named("reviewSubmission")),
  DECIDE_EFFECTS,
  EDIT_TASKS,
  EDIT_CASES,
  onCards(
    "keep the calendar and the week",
    named(
      "addAppointment",
      "updateAppointment",
      "addPreparation",
      "planWeek",
      "walkWeeklyReview",
      "skipOccurrence",
      "addGiftTask",
      "trackTime",
      "removeTimeEntry",
    ),
  ),
  WRITE_NOTES,
  onCards(
    "file incoming items",
    named(
      "fileItem",
      "fileItems",
      "readItems",
      "prepareItem",
      "getWatermark",
      "listTranscripts",
      "getTranscript",
      "fileMessage",
      "correctMessage",
      "addIdea",
      "updateInboxItem",
      "fileInboxItem",
    ),
  ),
  DECIDE_PROPOSALS,
  onCards("read findings and outside boards", named("listFindings", "listSources")),
  onCards("bind cards to outside issues", named("bindTask", "bindCase", "unbindTask", "unbindCase")),
  // A step opens `moveTask` for itself alone. Naming that operation too would allow other moves.
  onCards("make drafts ready", [stepAction("draft", "ready")]),
  onCards("end a task’s wait", [stepAction("waiting", "ready"), stepAction("blocked", "ready")]),
  onCards("close accepted work", [stepAction("accepted", "closed")]),
  onCards(
    "cancel tasks",
    OPEN_STATUSES.map((status) => stepAction(status, "cancelled")),
  ),
  onCards("take tasks back from their holders", named("revokeClaim", "dismissHandoff")),
];

/** The abilities that the actions cover in full, and the actions that are left over. */
export function abilitiesIn(actions: readonly string[]): { abilities: Ability[]; strays: string[] } {
  const abilities = ABILITIES.filter((ability) => includesAll(actions, ability.actions));
  const covered = actionsOf(abilities.map(({ needs: _needs, ...alone }) => alone));
  return { abilities, strays: actions.filter((action) => !covered.includes(action)) };
}

/** All that a grant must name for these abilities to work. */
export function actionsOf(abilities: Ability[]): string[] {
  const all = [
    ...new Set(abilities.flatMap(({ actions, needs }) => [...(needs?.actions ?? []), ...actions])),
  ];
  return includesAll(all, [...READ_CARDS.actions, ...READ_NOTES.actions]) ? [...all, SEARCH] : all;
}

import * as keeping from "./keeping/keeping";
import * as imports from "./imports/imports";
import * as bindings from "./guardrails/bind";
import * as contracts from "./guardrails/contracts";
import * as findings from "./guardrails/answer-findings";
import * as sources from "./guardrails/sources";
import * as nudges from "./nudges/nudges";
import * as signIn from "./access/sign-in";
import * as comments from "./cards/comment";
import * as readCases from "./cases/read-cases";
import * as effects from "./effects/effects";
import * as fixtures from "./intake/fixtures";
import * as intakeReads from "./intake/read";
import * as passkeys from "./passkeys/passkeys";
import * as notes from "./vault/notes";
import type { OperationName } from "@/lib/contracts/operations";
import {
  addAgent,
  addPerson,
  listParticipants,
  nameSuccessor,
  replaceToken,
  retireParticipant,
  updateParticipant,
} from "./access/participants";
import { listRefusals } from "./access/refusals";
import { listActiveCases } from "./agenda/active-cases";
import { getBriefing } from "./agenda/days";
import { addGiftTask } from "./agenda/in-vault";
import { removeTimeEntry, trackTime } from "./agenda/time-entries";
import { listAgenda } from "./agenda/views";
import { getWeek, planWeek } from "./agenda/week";
import { getWeeklyReview, walkWeeklyReview } from "./agenda/weekly-review";
import { addAppointment, addPreparation, updateAppointment } from "./appointments/own";
import { exportCalendar, getAppointment, listAppointments } from "./appointments/read";
import { createCase } from "./cases/create-case";
import { updateLists, listLists } from "./cases/lists";
import { updateCase } from "./cases/update-case";
import { archivePassed, cancelAsideTasks, putAside } from "./catch-up/aside";
import { getCatchUp } from "./catch-up/get-catch-up";
import { markSeen } from "./catch-up/seen";
import type { Command, Query } from "./context";
import { issueGrant } from "./grants/issue";
import { getGrant, listGrants } from "./grants/read";
import { revokeGrant } from "./grants/revoke";
import { getMetrics } from "./guardrails/metrics";
import { eraseText } from "./history/erase-text";
import { listEvents } from "./history/list-events";
import { undoChange } from "./history/undo-change";
import { fileInboxItem } from "./inbox/file";
import { addIdea, listInbox, updateInboxItem } from "./inbox/items";
import { listBatches, undoBatch } from "./intake/activity";
import { correctMessage } from "./intake/correct-message";
import { getConvergence } from "./intake/corrections";
import { decideProposal, fileItem, fileItems, fileMessage } from "./intake/receive";
import { addRule, confirmRule, listRules, removeRule, updateRule } from "./intake/rules";
import { claimNext, claimTask } from "./leases/claim";
import { dismissHandoff, noteHandoff } from "./leases/handoffs";
import { heartbeat, postPlan } from "./leases/heartbeat";
import { listHandoffs, listLeases, listRuns } from "./leases/list-leases";
import { reportModelCall } from "./leases/model-calls";
import { releaseClaim, revokeClaim } from "./leases/release";
import { getPacket } from "./packets/get-packet";
import { addEvidence } from "./review/add-evidence";
import { getEvidence, getEvidenceFile } from "./review/preview-evidence";
import { listReviewQueue } from "./review/queue";
import { reviewSubmission } from "./review/review-submission";
import { submit } from "./review/submit";
import { search } from "./search/search";
import { getHealth, getOpenApi, getSettings, listSkills, updateSettings } from "./settings/settings";
import { createTask, readCapture } from "./tasks/create-task";
import { listTasks } from "./tasks/list-tasks";
import { completeTask, moveTask } from "./tasks/move-task";
import { skipOccurrence } from "./tasks/occurrences";
import { getTask } from "./tasks/task-view";
import { listTemplates, removeTemplate, saveTemplate } from "./tasks/templates";
import { updateTask } from "./tasks/update-task";
import { getNoteWrite, listNoteWrites, undoNoteWrite } from "./vault/note-writes";
import { trackLine } from "./vault/track-line";
import { checkVault, getVault, makeVault } from "./vault/vault";
import { writeNote } from "./vault/write-note";

/** The type makes an operation without a handler a compile error. */
export const handlers: { [N in OperationName]: Query<N> | Command<N, unknown> } = {
  ...readCases,
  createCase,
  updateCase,
  getTask,
  listTasks,
  createTask,
  updateTask,
  moveTask,
  completeTask,
  skipOccurrence,
  readCapture,
  ...comments,
  listTemplates,
  saveTemplate,
  removeTemplate,
  claimTask,
  claimNext,
  heartbeat,
  postPlan,
  addEvidence,
  releaseClaim,
  submit,
  noteHandoff,
  listLeases,
  listHandoffs,
  listRuns,
  revokeClaim,
  dismissHandoff,
  listReviewQueue,
  reviewSubmission,
  getCatchUp,
  markSeen,
  putAside,
  cancelAsideTasks,
  archivePassed,
  listAgenda,
  listActiveCases,
  getBriefing,
  addGiftTask,
  listLists,
  updateLists,
  getWeek,
  planWeek,
  trackTime,
  removeTimeEntry,
  getWeeklyReview,
  walkWeeklyReview,
  getAppointment,
  addAppointment,
  updateAppointment,
  addPreparation,
  exportCalendar,
  ...findings,
  ...sources,
  ...bindings,
  ...contracts,
  ...nudges,
  ...imports,
  ...keeping,
  getMetrics,
  listEvents,
  undoChange,
  listParticipants,
  addAgent,
  addPerson,
  updateParticipant,
  replaceToken,
  retireParticipant,
  nameSuccessor,
  listGrants,
  getGrant,
  issueGrant,
  revokeGrant,
  listRefusals,
  eraseText,
  ...passkeys,
  ...signIn,
  getHealth,
  getOpenApi,
  reportModelCall,
  getSettings,
  updateSettings,
  ...effects,
  ...notes,
  getVault,
  makeVault,
  checkVault,
  search,
  trackLine,
  writeNote,
  getNoteWrite,
  listNoteWrites,
  undoNoteWrite,
  fileItem,
  fileItems,
  fileMessage,
  decideProposal,
  correctMessage,
  ...intakeReads,
  listBatches,
  undoBatch,
  getConvergence,
  ...fixtures,
  listRules,
  addRule,
  updateRule,
  confirmRule,
  removeRule,
  listInbox,
  addIdea,
  updateInboxItem,
  fileInboxItem,
  listAppointments,
  listSkills,
  getPacket,
  getEvidence,
  getEvidenceFile,
};

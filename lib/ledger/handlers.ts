import type { OperationName } from "@/lib/contracts/operations";
import * as participants from "./auth/participants";
import * as refusals from "./auth/refusals";
import * as signIn from "./auth/sign-in";
import * as activeCases from "./agenda/active-cases";
import * as agendaDays from "./agenda/days";
import * as inVault from "./agenda/vault-items";
import * as timeEntries from "./agenda/time-entries";
import * as agendaViews from "./agenda/views";
import * as week from "./agenda/week";
import * as weeklyReview from "./agenda/weekly-review";
import * as appointmentsOwn from "./appointments/edit";
import * as appointmentsRead from "./appointments/read";
import * as comment from "./cards/comment";
import * as createCase from "./cases/create-case";
import * as lists from "./cases/lists";
import * as readCases from "./cases/read-cases";
import * as updateCase from "./cases/update-case";
import * as catchUpAside from "./catch-up/aside";
import * as getCatchUp from "./catch-up/get-catch-up";
import * as catchUpSeen from "./catch-up/mark-seen";
import type { CommandHandler, QueryHandler } from "./context";
import * as effects from "./effects/effects";
import * as grantsIssue from "./grants/issue";
import * as grantsRead from "./grants/read";
import * as grantsRevoke from "./grants/revoke";
import * as answerFindings from "./guardrails/answer-findings";
import * as guardrailsBind from "./guardrails/bind";
import * as contracts from "./guardrails/contracts";
import * as metrics from "./guardrails/metrics";
import * as sources from "./guardrails/sources";
import * as eraseText from "./history/erase-text";
import * as listEvents from "./history/list-events";
import * as undoChange from "./history/undo-change";
import * as imports from "./imports/imports";
import * as inboxFile from "./inbox/file";
import * as inboxItems from "./inbox/items";
import * as correctMessage from "./intake/correct-message";
import * as corrections from "./intake/corrections";
import * as decideProposal from "./intake/decide-proposal";
import * as fileItem from "./intake/file-item";
import * as fixtures from "./intake/fixtures";
import * as listBatches from "./intake/list-batches";
import * as intakeRead from "./intake/read";
import * as rules from "./intake/rules";
import * as undoBatch from "./intake/undo-batch";
import * as backups from "./backups/backups";
import * as claim from "./leases/claim";
import * as handoffs from "./leases/handoffs";
import * as heartbeat from "./leases/heartbeat";
import * as listLeases from "./leases/list-leases";
import * as modelCalls from "./leases/model-calls";
import * as release from "./leases/release";
import * as nudges from "./nudges/nudges";
import * as getPacket from "./packets/get-packet";
import * as passkeys from "./passkeys/passkeys";
import * as addEvidence from "./review/add-evidence";
import * as previewEvidence from "./review/preview-evidence";
import * as reviewQueue from "./review/queue";
import * as reviewSubmission from "./review/review-submission";
import * as submit from "./review/submit";
import * as search from "./search/search";
import * as about from "./settings/about";
import * as settings from "./settings/settings";
import * as createTask from "./tasks/create-task";
import * as listTasks from "./tasks/list-tasks";
import * as moveTask from "./tasks/move-task";
import * as occurrences from "./tasks/occurrences";
import * as taskView from "./tasks/task-view";
import * as templates from "./tasks/templates";
import * as updateTask from "./tasks/update-task";
import * as noteWrites from "./vault/note-writes";
import * as notes from "./vault/notes";
import * as trackLine from "./vault/track-line";
import * as vault from "./vault/vault";
import * as writeNote from "./vault/write-note";

/**
 * Maps each operation's name to its handler, which is the export of the same name. The type makes a missing handler a
 * compile error.
 */
export const operationHandlers: { [N in OperationName]: QueryHandler<N> | CommandHandler<N, unknown> } = {
  ...participants,
  ...refusals,
  ...signIn,
  ...activeCases,
  ...agendaDays,
  ...inVault,
  ...timeEntries,
  ...agendaViews,
  ...week,
  ...weeklyReview,
  ...appointmentsOwn,
  ...appointmentsRead,
  ...comment,
  ...createCase,
  ...lists,
  ...readCases,
  ...updateCase,
  ...catchUpAside,
  ...getCatchUp,
  ...catchUpSeen,
  ...effects,
  ...grantsIssue,
  ...grantsRead,
  ...grantsRevoke,
  ...answerFindings,
  ...guardrailsBind,
  ...contracts,
  ...metrics,
  ...sources,
  ...eraseText,
  ...listEvents,
  ...undoChange,
  ...imports,
  ...inboxFile,
  ...inboxItems,
  ...correctMessage,
  ...corrections,
  ...decideProposal,
  ...fileItem,
  ...fixtures,
  ...listBatches,
  ...intakeRead,
  ...rules,
  ...undoBatch,
  ...backups,
  ...claim,
  ...handoffs,
  ...heartbeat,
  ...listLeases,
  ...modelCalls,
  ...release,
  ...nudges,
  ...getPacket,
  ...passkeys,
  ...addEvidence,
  ...previewEvidence,
  ...reviewQueue,
  ...reviewSubmission,
  ...submit,
  ...search,
  ...about,
  ...settings,
  ...createTask,
  ...listTasks,
  ...moveTask,
  ...occurrences,
  ...taskView,
  ...templates,
  ...updateTask,
  ...noteWrites,
  ...notes,
  ...trackLine,
  ...vault,
  ...writeNote,
};

import { type OperationName, operations, type ParsedOperationInput } from "@/lib/contracts/operations";
import { chooseGiftDomain } from "@/lib/domain/agenda/birthday";
import type { RequiredAccess } from "@/lib/domain/grants/authorise";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { type CardLocation, effectiveNoteSensitivity } from "@/lib/domain/grants/visibility";
import { transitionActionName } from "@/lib/domain/grants/transition-actions";
import { distinct, maxOnScale, keysOf } from "@/lib/domain/values";
import type { Case } from "@/lib/domain/work/case";
import type { TaskStatus, Task } from "@/lib/domain/work/task";
import { findAppointment } from "../appointments/change";
import {
  findCase,
  findCaseForNewTask,
  findTask,
  requireClaimWithTask,
  requireDomain,
  requireWithVisibleTask,
} from "../cards/find";
import type { ReadContext } from "../context";
import { findInboxItem } from "../inbox/items";
import { findMessage } from "../intake/messages";
import { claimRows, effectRows, handoffRows, submissionRows } from "../tables";
import { findNote } from "../vault/find";
import { resolveNoteWritePath } from "../vault/write-note";

type CardWriteInput = Partial<
  ParsedOperationInput<"updateTask"> & ParsedOperationInput<"moveTask"> & ParsedOperationInput<"updateCase">
>;

/** Input keys that describe the request and are not card fields. */
const NON_FIELD_INPUT_KEYS = ["id", "expectedVersion", "reason"];

export const WRITABLE_CARD_FIELDS = distinct(
  [operations.createTask, operations.updateTask, operations.updateCase].flatMap(({ input }) =>
    Object.keys(input.shape),
  ),
).filter((field) => !NON_FIELD_INPUT_KEYS.includes(field));

/** Maps the first segment of a route to the table of records that belong to a task. */
const TASK_CHILD_TABLES = { effects: effectRows, submissions: submissionRows, handoffs: handoffRows };

/**
 * Returns the cards, notes and fields that a write would touch, so that a covering grant can be chosen. By default it
 * finds the card from the route, so a new operation on a card needs no entry here.
 */
export function requiredAccessForWrite(ctx: ReadContext, name: OperationName, input: object): RequiredAccess {
  const asked = input as CardWriteInput;
  const fields = Object.keys(input).filter((field) => !NON_FIELD_INPUT_KEYS.includes(field));
  // Grants can restrict only card fields. For other records, the restriction applies to fields with the same names.
  const named = fields.filter((field) => WRITABLE_CARD_FIELDS.includes(field));
  const made = { fields: named.filter((field) => field !== "title") };

  switch (name) {
    case "createTask":
    case "createCase":
    case "addIdea":
    case "addAppointment":
      return { ...made, cards: [cardLocationAfterWrite(ctx, asked)] };
    case "updateAppointment":
    case "addPreparation": {
      const appointment = findAppointment(ctx, asked.id ?? "");
      return {
        ...(name === "updateAppointment" ? { fields: named } : made),
        cards: [appointment, cardLocationAfterWrite(ctx, asked, appointment)],
      };
    }
    // These operations affect the owner's whole week, so they need a grant that covers every domain.
    case "planWeek":
    case "walkWeeklyReview":
    case "trackTime":
    case "removeTimeEntry":
      return { cards: ctx.settings.domains.map((domain) => ({ domain, sensitivity: "normal" })) };
    case "addGiftTask":
    case "trackLine": {
      const note = findNote(ctx, (input as ParsedOperationInput<"trackLine">).path);
      const domain =
        name === "addGiftTask" ? chooseGiftDomain(ctx.settings.domains, asked.domain) : asked.domain;
      return {
        note,
        cards: [cardLocationAfterWrite(ctx, { ...asked, domain, sensitivity: note.sensitivity })],
      };
    }
    case "correctMessage":
      return {
        cards: [findMessage(ctx, asked.id ?? ""), ...(asked.caseId ? [findCase(ctx, asked.caseId)] : [])],
      };
    case "updateInboxItem":
    case "fileInboxItem": {
      const item = findInboxItem(ctx, asked.id ?? "");
      return {
        ...(name === "updateInboxItem" ? { fields: named } : made),
        cards: [item, cardLocationAfterWrite(ctx, asked, item)],
      };
    }
    case "writeNote": {
      const path = resolveNoteWritePath(ctx, input as ParsedOperationInput<"writeNote">);
      return {
        note: ctx.vault?.read(path) ?? {
          path,
          sensitivity: effectiveNoteSensitivity(ctx.settings.folderRules, path),
        },
      };
    }
    default:
      return requiredAccessFromRoute(ctx, name, asked, fields);
  }
}

function requiredAccessFromRoute(
  ctx: ReadContext,
  name: OperationName,
  asked: CardWriteInput,
  fields: string[],
): RequiredAccess {
  const card = cardInRoute(ctx, name, asked.id ?? "");
  if (!card) return {};
  const need = { cards: [card], ...("status" in card && requiredAccessForTask(card, name, asked.to)) };
  if (operations[name].path.startsWith("/claims/"))
    return { ...need, ownClaim: claimRows.get(ctx.db, asked.id ?? "").holderId === ctx.actor.id };
  if (name !== "updateTask" && name !== "updateCase") return need;
  const destinations = asked.openTasks?.flatMap(({ caseId }) => (caseId ? findCase(ctx, caseId) : [])) ?? [];
  return { ...need, fields, cards: [card, cardLocationAfterWrite(ctx, asked, card), ...destinations] };
}

export function requiredAccessForTask(task: Task, name: OperationName, to?: TaskStatus): RequiredAccess {
  const step = name === "completeTask" ? "closed" : to;
  return { cards: [task], risk: task.effectiveRisk, step: step && transitionActionName(task.status, step) };
}

function cardInRoute(ctx: ReadContext, name: OperationName, id: string): Case | Task | undefined {
  const [, kind = ""] = /^\/([\w-]+)\/\{id\}/.exec(operations[name].path) ?? [];
  if (kind === "tasks") return findTask(ctx, id);
  if (kind === "cases") return findCase(ctx, id);
  if (kind === "claims") return requireClaimWithTask(ctx, claimRows.find(ctx.db, id), id)[1];
  const table = keysOf(TASK_CHILD_TABLES).find((known) => known === kind);
  if (!table) return undefined;
  const row: { taskId: string } | undefined = TASK_CHILD_TABLES[table].find(ctx.db, id);
  return requireWithVisibleTask(ctx, row, table.slice(0, -1), id)[1];
}

function cardLocationAfterWrite(
  ctx: ReadContext,
  asked: CardWriteInput,
  present?: CardLocation,
): CardLocation {
  const parent = asked.caseId ? findCaseForNewTask(ctx, asked.caseId) : undefined;
  return {
    id: present?.id,
    caseId: asked.caseId === undefined ? present?.caseId : parent?.id,
    domain: requireDomain(ctx, parent?.domain ?? asked.domain ?? present?.domain),
    sensitivity: maxOnScale(
      SENSITIVITIES,
      asked.sensitivity ?? present?.sensitivity ?? "normal",
      parent?.sensitivity ?? "normal",
    ),
  };
}

import { type OperationName, operations, type Parsed } from "@/lib/contracts/operations";
import { giftDomain } from "@/lib/domain/agenda/birthday";
import type { Need } from "@/lib/domain/authority/authorise";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { type Placed, sensitivityAt } from "@/lib/domain/authority/sight";
import { stepAction } from "@/lib/domain/authority/steps";
import { must } from "@/lib/domain/decision";
import { distinct, greatest, keysOf } from "@/lib/domain/values";
import { chooseDomain } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import type { Status, Task } from "@/lib/domain/work/task";
import { findAppointment } from "../appointments/change";
import { findCase, findTask, withTask } from "../cards/find";
import type { Reading } from "../context";
import { findInboxItem } from "../inbox/items";
import { findMessage } from "../intake/messages";
import { claimRows, effectRows, handoffRows, submissionRows } from "../tables";
import { findNote } from "../vault/find";
import { pathOfWrite } from "../vault/write-note";

type Asked = Partial<Parsed<"updateTask"> & Parsed<"moveTask"> & Parsed<"updateCase">>;

/** Which card is meant, and the version that was seen, are not written to it. */
const NOT_WRITTEN = ["id", "expectedVersion", "reason"];

export const WRITABLE_FIELDS = distinct(
  [operations.createTask, operations.updateTask, operations.updateCase].flatMap(({ input }) =>
    Object.keys(input.shape),
  ),
).filter((field) => !NOT_WRITTEN.includes(field));

/** What the id in a route belongs to. */
const PART_OF_TASK = {
  claims: claimRows,
  effects: effectRows,
  submissions: submissionRows,
  handoffs: handoffRows,
};

/** What a write would touch. It goes by the route, so a new operation on a card is covered without a word here. */
export function needOf(ctx: Reading, name: OperationName, input: object): Need {
  const asked = input as Asked;
  const fields = Object.keys(input).filter((field) => !NOT_WRITTEN.includes(field));
  // Grants name the fields of cards. Of other things, they limit those that go by the same names.
  const named = fields.filter((field) => WRITABLE_FIELDS.includes(field));
  const made = { fields: named.filter((field) => field !== "title") };

  switch (name) {
    case "createTask":
    case "createCase":
    case "addIdea":
    case "addAppointment":
      return { ...made, cards: [placedAfter(ctx, asked)] };
    case "updateAppointment":
    case "addPreparation": {
      const appointment = findAppointment(ctx, asked.id ?? "");
      return {
        ...(name === "updateAppointment" ? { fields: named } : made),
        cards: [appointment, placedAfter(ctx, asked, appointment)],
      };
    }
    // These are the owner's whole week, so they take a grant that reaches every domain.
    case "planWeek":
    case "walkWeeklyReview":
    case "trackTime":
    case "removeTimeEntry":
      return { cards: ctx.settings.domains.map((domain) => ({ domain, sensitivity: "normal" })) };
    case "addGiftTask":
    case "trackLine": {
      const note = findNote(ctx, (input as Parsed<"trackLine">).path);
      const domain = name === "addGiftTask" ? giftDomain(ctx.settings.domains, asked.domain) : asked.domain;
      return { note, cards: [placedAfter(ctx, { ...asked, domain, sensitivity: note.sensitivity })] };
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
        cards: [item, placedAfter(ctx, asked, item)],
      };
    }
    case "writeNote": {
      const path = pathOfWrite(ctx, input as Parsed<"writeNote">);
      return {
        note: ctx.vault?.read(path) ?? { path, sensitivity: sensitivityAt(ctx.settings.folderRules, path) },
      };
    }
    default:
      return needOfRoute(ctx, name, asked, fields);
  }
}

function needOfRoute(ctx: Reading, name: OperationName, asked: Asked, fields: string[]): Need {
  const card = cardInRoute(ctx, name, asked.id ?? "");
  if (!card) return {};
  const need = { cards: [card], ...("status" in card && needOfTask(card, name, asked.to)) };
  if (name !== "updateTask" && name !== "updateCase") return need;
  const destinations = asked.openTasks?.flatMap(({ caseId }) => (caseId ? findCase(ctx, caseId) : [])) ?? [];
  return { ...need, fields, cards: [card, placedAfter(ctx, asked, card), ...destinations] };
}

export function needOfTask(task: Task, name: OperationName, to?: Status): Need {
  const step = name === "completeTask" ? "closed" : to;
  return { cards: [task], risk: task.effectiveRisk, step: step && stepAction(task.status, step) };
}

function cardInRoute(ctx: Reading, name: OperationName, id: string): Case | Task | undefined {
  const [, kind = ""] = /^\/([\w-]+)\/\{id\}/.exec(operations[name].path) ?? [];
  if (kind === "tasks") return findTask(ctx, id);
  if (kind === "cases") return findCase(ctx, id);
  const rows = keysOf(PART_OF_TASK).find((known) => known === kind);
  return (
    rows &&
    withTask<{ taskId: string }>(ctx, PART_OF_TASK[rows].findBy(ctx.db, "id", id), rows.slice(0, -1), id)[1]
  );
}

function placedAfter(ctx: Reading, asked: Asked, present?: Placed): Placed {
  const parent = asked.caseId ? findCase(ctx, asked.caseId) : undefined;
  return {
    id: present?.id,
    caseId: asked.caseId === undefined ? present?.caseId : parent?.id,
    domain: must(chooseDomain(ctx.settings.domains, parent?.domain ?? asked.domain ?? present?.domain)),
    sensitivity: greatest(
      SENSITIVITIES,
      asked.sensitivity ?? present?.sensitivity ?? "normal",
      parent?.sensitivity ?? "normal",
    ),
  };
}

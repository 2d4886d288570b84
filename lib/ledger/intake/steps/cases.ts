import { titleKey } from "@/lib/domain/intake/step-targets";
import type { StepOf } from "@/lib/domain/intake/steps";
import { distinct } from "@/lib/domain/values";
import { formatCaseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isShorthand } from "@/lib/domain/intake/expand-plan";
import { changeCase } from "../../cards/change";
import { findCase } from "../../cards/find";
import { insertCase } from "../../cases/create-case";
import { positionAtTopOfLane } from "../../cases/position";
import { propagateCaseDomainAndSensitivity } from "../../cases/tasks-of-case";
import { failField } from "../../fail";
import { checkBoundFieldsEditable } from "../../guardrails/binding";
import { withTopicNote, withTopicNoteAfterRename } from "../../vault/topic-notes";
import { addBatchStep } from "../batch";
import {
  fieldsFromItem,
  type Filing,
  findStepCase,
  mayShowMessage,
  priorityOfStep,
  recordStep,
  type StepHandlers,
  touchCase,
} from "./filing";

export const CASE_STEPS: StepHandlers<"open_case" | "change_case"> = {
  open_case: {
    apply(filing, step) {
      const { title, details: summary = "", lane, project } = step;
      const known = filing.opened.get(titleKey(title));
      touchCase(filing, known, step);
      if (known) return;
      const made = fieldsFromItem(filing, step);
      const noteRefs = distinct([...(project ? [{ path: project }] : []), ...made.noteRefs]);
      const card = insertCase(filing.batch, {
        ...made,
        noteRefs: withTopicNote(filing.batch, { ...made, title, noteRefs }),
        title,
        summary,
        lane,
        priority: priorityOfStep(filing, step),
      });
      filing.opened.set(titleKey(title), card.id);
      touchCase(filing, card.id, step);
      recordStep(filing, step, `Opened the case “${title}”`, formatCaseRef(card));
    },
  },
  change_case: {
    check(ctx, step) {
      if (isShorthand(step)) return;
      const card = findCase(ctx, step.case);
      if (step.lane && card.lane === "area")
        failField("plan.steps", `${formatCaseRef(card)} is an area, and has no lane to leave.`);
      checkBoundFieldsEditable(ctx, card, step);
    },
    apply(filing, step) {
      const card = findStepCase(filing, step.case);
      touchCase(filing, card.id, step);
      if (step.project) filing.touched.get(card.id)?.push(step.project);
      const where = { ref: formatCaseRef(card), quote: step.quote, minor: true } as const;
      addBatchStep(filing.batch, `Added it to “${card.title}”`, step.reason, where);
      moveCase(filing, editCase(filing, card, step), step);
    },
  },
};

function editCase(filing: Filing, before: Case, step: StepOf<"change_case">): Case {
  const { domain = before.domain, priority = before.priority, reason } = step;
  const title = (mayShowMessage(before, filing.message) && step.title) || before.title;
  const card = changeCase(filing.batch, before, { title, domain, priority }, { type: "case.edited", reason });
  if (title !== before.title && !step.project) {
    const gained = withTopicNoteAfterRename(filing.batch, card, before.title).slice(card.noteRefs.length);
    filing.touched.get(card.id)?.push(...gained.map(({ path }) => path));
  }
  const record = (did: string) => recordStep(filing, step, did, formatCaseRef(card));
  if (title !== before.title) record(`Renamed “${before.title}” to “${title}”`);
  if (step.title && step.title !== title) record(`Left “${title}” its name, as the item is more sensitive`);
  if (domain !== before.domain) {
    propagateCaseDomainAndSensitivity(filing.batch, card);
    record(`Moved “${title}” to ${domain}`);
  }
  if (priority !== before.priority) record(`Gave “${title}” priority ${priority}`);
  return card;
}

function moveCase(filing: Filing, card: Case, step: StepOf<"change_case">): void {
  const { lane = card.lane, reason } = step;
  if (lane === card.lane) return;
  const position = positionAtTopOfLane(filing.batch, card, lane);
  changeCase(filing.batch, card, { lane, position }, { type: "case.moved", reason });
  recordStep(filing, step, `Moved “${card.title}” from ${card.lane} to ${lane}`, formatCaseRef(card));
}

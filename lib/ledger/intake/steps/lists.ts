import { and, eq } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { cases } from "@/db/schema";
import { isSensitivityLowered } from "@/lib/domain/grants/sensitivity";
import { titleKey } from "@/lib/domain/intake/step-targets";
import type { StepOf } from "@/lib/domain/intake/steps";
import { formatCaseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { insertCase } from "../../cases/create-case";
import { casesWithLists, getCaseLists, updateLists } from "../../cases/lists";
import { visibilityFilterFor, whereVisible } from "../../visibility";
import {
  fieldsFromItem,
  type Filing,
  findStepCase,
  mayShowMessage,
  recordStep,
  type StepHandlers,
  touchCase,
} from "./filing";

export const LIST_STEPS: StepHandlers<"add_to_list"> = {
  add_to_list: {
    apply(filing, step) {
      const { batch } = filing;
      const card = findCaseOfList(filing, step) ?? openArea(filing, step);
      const list = findList(filing, card, step.list);
      const present = list?.lines.flatMap(({ text, done }) => (done ? [] : titleKey(text))) ?? [];
      const lines = [...new Map(step.lines.map((line) => [titleKey(line), line]))].flatMap(([key, line]) =>
        present.includes(key) ? [] : line,
      );
      const heading = list?.heading ?? step.list;
      // Each line is a change of its own, so that an undo can leave the one that the owner has ticked.
      for (const line of lines)
        updateLists.run(
          batch,
          { id: card.id, heading, add: [line], lines: [], clearTicked: false },
          undefined,
        );
      touchCase(filing, card.id, step);
      const added = new Intl.ListFormat("en-GB").format(lines);
      if (added) recordStep(filing, step, `Added ${added} to “${heading}”`, formatCaseRef(card));
    },
  },
};

function findList({ batch }: Filing, card: Case, name: string) {
  return getCaseLists(batch, card.id).find(({ heading }) => titleKey(heading) === titleKey(name));
}

/** Finds the case that the step names, or else one that has the list, or else an area of the list's name. */
function findCaseOfList(filing: Filing, step: StepOf<"add_to_list">): Case | undefined {
  const { batch, message } = filing;
  const focus = visibilityFilterFor(batch.actor);
  const areas = selectAll(batch.db, cases, and(eq(cases.lane, "area"), whereVisible(cases, focus)));
  const unnamed = [
    ...casesWithLists(batch, focus).filter((card) => findList(filing, card, step.list)),
    ...areas.filter(({ title }) => titleKey(title) === titleKey(step.list)),
  ].filter(
    (card) => !isSensitivityLowered(card.sensitivity, message.sensitivity) || card.sensitivity === "private",
  );
  const named = step.case === undefined ? [] : [findStepCase(filing, step.case)];
  return [...named, ...unnamed].find((card) => mayShowMessage(card, message));
}

function openArea(filing: Filing, step: StepOf<"add_to_list">): Case {
  const card = insertCase(filing.batch, { ...fieldsFromItem(filing, step), title: step.list, lane: "area" });
  recordStep(filing, step, `Opened the area “${card.title}”`, formatCaseRef(card));
  return card;
}

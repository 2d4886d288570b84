import * as z from "zod";
import { sha256Hex } from "@/lib/auth/secrets";
import { intakeItemInput } from "@/lib/contracts/intake-inputs";
import { parseOperationInput } from "@/lib/contracts/parse";
import { fixtureView, type FixtureView } from "@/lib/contracts/views/intake";
import { throwRefusal, unwrapOrThrow, throwNotFound, refuse } from "@/lib/domain/decision";
import { sanitiseIntakeItem, getItemTitle } from "@/lib/domain/intake/sanitise";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { CorrectableField } from "@/lib/domain/intake/message";
import { planIntakeItem } from "@/lib/domain/intake/planner/plan-item";
import { isDeepEqual } from "@/lib/domain/values";
import { formatCaseRef } from "@/lib/domain/work/card";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { CommandHandler, QueryHandler, ReadContext } from "../context";
import { paginateArray } from "../paging";
import { correctionRows, messageRows } from "../tables";
import { getCaseIfVisible } from "../visibility";
import { listKnownEntities, createPlannerContext, reindexPeopleFolder } from "./planner-context";
import { readMessageText } from "./messages";

const expectationSchema = fixtureView.shape.expected.unwrap();
const FIXTURE_SCHEMA = z.object({ item: intakeItemInput, expected: expectationSchema });

export const saveFixture: CommandHandler<"saveFixture", FixtureView> = {
  inspect(ctx, { id }) {
    const { messageId } = correctionRows.findBy(ctx.db, "id", id) ?? throwNotFound("correction", id);
    const message = messageRows.get(ctx.db, messageId);
    const text =
      readMessageText(ctx, message) ??
      throwRefusal(
        refuse("not_found", "That message's source note is gone.", "Put the note back, and try again."),
      );
    const corrected = (field: CorrectableField) =>
      correctionRows.allBy(ctx.db, "messageId", messageId).find((row) => row.field === field)?.became;

    const card = getCaseIfVisible(ctx, corrected("case") ?? message.caseId);
    const expected: z.infer<typeof expectationSchema> = {
      people: message.entityNotes.map(noteNameFromPath).sort(),
      case: card ? (card.id === message.openedCaseId ? "new" : formatCaseRef(card)) : "none",
      domain: corrected("domain") ?? card?.domain ?? message.domain,
      lane: corrected("lane") ?? null,
    };
    ctx.host.fixtures.put(messageId, JSON.stringify({ item: { ...message.item, text }, expected }, null, 2));
    return replayFixture(ctx, messageId, listKnownEntities(ctx));
  },
  run: (_, __, fixture) => fixture,
};

export const testFixtures: QueryHandler<"testFixtures"> = async (ctx, paging) => {
  await reindexPeopleFolder(ctx);
  const entities = listKnownEntities(ctx);
  const results = ctx.host.fixtures.ids().map((id) => replayFixture(ctx, id, entities));
  const failing = results.filter(({ passes }) => !passes);
  return {
    ...paginateArray([...failing, ...results.filter(({ passes }) => passes)], paging),
    failed: failing.length,
  };
};

export const removeFixture: CommandHandler<"removeFixture"> = {
  run({ host: { fixtures } }, { id }) {
    if (!fixtures.ids().includes(id)) throwNotFound("fixture", id);
    fixtures.remove(id);
    return { id };
  },
};

/**
 * Plans a saved fixture as if it had just arrived, and compares the plan with the expected result. It changes nothing.
 */
function replayFixture(ctx: ReadContext, id: string, entities: Entity[]): FixtureView {
  let fixture: z.infer<typeof FIXTURE_SCHEMA>;
  try {
    fixture = unwrapOrThrow(
      parseOperationInput(
        FIXTURE_SCHEMA,
        JSON.parse((ctx.host.fixtures.get(id) ?? "").replace(/^\uFEFF/, "")),
      ),
    );
  } catch (error) {
    return { id, title: id, expected: null, actual: null, passes: false, problem: (error as Error).message };
  }
  const { expected } = fixture;
  const item = sanitiseIntakeItem(fixture.item, ctx.now, sha256Hex);
  const known = createPlannerContext(ctx, item, entities, messageRows.findBy(ctx.db, "id", id));
  const plan = planIntakeItem(item, known);
  const joined = plan.case?.id === undefined ? undefined : known.findCase(plan.case.id);
  const actual = {
    people: plan.entities.map(({ path, name }) => (path ? noteNameFromPath(path) : name)).sort(),
    case: plan.question ? "question" : (joined?.ref ?? (plan.case ? "new" : "none")),
    domain: plan.domain ?? null,
    lane: expected.lane && (plan.case?.lane ?? "todo"),
  };
  return {
    id,
    title: getItemTitle(item),
    expected,
    actual,
    passes: isDeepEqual({ ...expected, people: expected.people.toSorted() }, actual),
    problem: null,
  };
}

import { z } from "zod";
import { digest } from "@/lib/auth/secrets";
import { itemInput } from "@/lib/contracts/intake-inputs";
import { parseInput } from "@/lib/contracts/parse";
import { fixtureView, type FixtureView } from "@/lib/contracts/views/intake";
import { fail, must, notFound, refuse } from "@/lib/domain/decision";
import { cleanItem, titleOf } from "@/lib/domain/routing/clean";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { CorrectedField } from "@/lib/domain/routing/message";
import { planItem } from "@/lib/domain/routing/planner/plan-item";
import { same } from "@/lib/domain/values";
import { caseRef } from "@/lib/domain/work/card";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Command, Query, Reading } from "../context";
import { pageOfAll } from "../paging";
import { correctionRows, messageRows } from "../tables";
import { visibleCase } from "../visibility";
import { entitiesKnown, knowledgeOf, refreshPeople } from "./knowledge";
import { textOf } from "./messages";

const expectation = fixtureView.shape.expected.unwrap();
const FIXTURE = z.object({ item: itemInput, expected: expectation });

export const saveFixture: Command<"saveFixture", FixtureView> = {
  inspect(ctx, { id }) {
    const { messageId } = correctionRows.findBy(ctx.db, "id", id) ?? notFound("correction", id);
    const message = messageRows.get(ctx.db, messageId);
    const text =
      textOf(ctx, message) ??
      fail(refuse("not_found", "That message's source note is gone.", "Put the note back, and try again."));
    const corrected = (field: CorrectedField) =>
      correctionRows.allBy(ctx.db, "messageId", messageId).find((row) => row.field === field)?.became;

    const card = visibleCase(ctx, corrected("case") ?? message.caseId);
    const expected: z.infer<typeof expectation> = {
      people: message.entityNotes.map(noteName).sort(),
      case: card ? (card.id === message.openedCaseId ? "new" : caseRef(card)) : "none",
      domain: corrected("domain") ?? card?.domain ?? message.domain,
      lane: corrected("lane") ?? null,
    };
    ctx.host.fixtures.put(messageId, JSON.stringify({ item: { ...message.item, text }, expected }, null, 2));
    return replay(ctx, messageId, entitiesKnown(ctx));
  },
  run: (_, __, fixture) => fixture,
};

export const testFixtures: Query<"testFixtures"> = async (ctx, paging) => {
  await refreshPeople(ctx);
  const entities = entitiesKnown(ctx);
  const results = ctx.host.fixtures.ids().map((id) => replay(ctx, id, entities));
  const failing = results.filter(({ passes }) => !passes);
  return {
    ...pageOfAll([...failing, ...results.filter(({ passes }) => passes)], paging),
    failed: failing.length,
  };
};

export const removeFixture: Command<"removeFixture"> = {
  run({ host: { fixtures } }, { id }) {
    if (!fixtures.ids().includes(id)) notFound("fixture", id);
    fixtures.remove(id);
    return { id };
  },
};

/** Plans it as if it had just come. Nothing is applied, so the ledger and the vault are as good as a throwaway copy. */
function replay(ctx: Reading, id: string, entities: Entity[]): FixtureView {
  let fixture: z.infer<typeof FIXTURE>;
  try {
    fixture = must(parseInput(FIXTURE, JSON.parse((ctx.host.fixtures.get(id) ?? "").replace(/^\uFEFF/, ""))));
  } catch (error) {
    return { id, title: id, expected: null, actual: null, passes: false, problem: (error as Error).message };
  }
  const { expected } = fixture;
  const item = cleanItem(fixture.item, ctx.now, digest);
  const known = knowledgeOf(ctx, item, entities, messageRows.findBy(ctx.db, "id", id));
  const plan = planItem(item, known);
  const joined = plan.case?.id === undefined ? undefined : known.caseNamed(plan.case.id);
  const actual = {
    people: plan.entities.map(({ path, name }) => (path ? noteName(path) : name)).sort(),
    case: plan.question ? "question" : (joined?.ref ?? (plan.case ? "new" : "none")),
    domain: plan.domain ?? null,
    lane: expected.lane && (plan.case?.lane ?? "todo"),
  };
  return {
    id,
    title: titleOf(item),
    expected,
    actual,
    passes: same({ ...expected, people: expected.people.toSorted() }, actual),
    problem: null,
  };
}

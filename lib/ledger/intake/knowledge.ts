import { and, desc, eq, ne, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { cases, MAKES_ENTITY, messages, noteLinks, noteWrites, tasks } from "@/db/schema";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { maySee, maySeeAt, sensitivityAt } from "@/lib/domain/authority/sight";
import { bareId } from "@/lib/domain/routing/clean";
import { entityOf } from "@/lib/domain/routing/entity";
import type { Item } from "@/lib/domain/routing/item";
import type { Entity, Knowledge, KnownCase, KnownTask } from "@/lib/domain/routing/knowledge";
import { readAddresses } from "@/lib/domain/routing/planner/addresses";
import { ownWords } from "@/lib/domain/routing/planner/own-words";
import type { Cues, Rule } from "@/lib/domain/routing/rule";
import { atLeast, distinct, pick } from "@/lib/domain/values";
import { caseRef, parseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { findDate } from "@/lib/intake/dates";
import { findOwner, OWNER_NAME } from "../access/directory";
import { appointmentOfMeeting } from "../appointments/occurrences";
import type { Reading } from "../context";
import { caseRows, ruleRows, taskRows } from "../tables";
import { isOpenCard } from "../vault/cards-of-note";
import { type Focus, focusOf, visible, visibleCase } from "../visibility";
import { appointmentFor, type Message, messageWithKey, textOf } from "./messages";

const MOST = { cases: 20, subjects: 10, tasks: 50, waiting: 200, newEntities: 200 };

/** Many candidates are read for each item, and whole rows cost several times as much. */
const OF_TASK = pick(tasks, ["id", "title", "caseId", "wait", "noteRefs", "executionMode", "reviewGate"]);
const OF_MESSAGE = pick(messages, ["id", "channel", "title", "sourceNote"]);

const statements = prepared((db, focus: Focus) => ({
  linked: db
    .select({ card: cases })
    .from(noteLinks)
    .crossJoin(cases)
    .where(
      and(
        eq(noteLinks.path, sql.placeholder("path")),
        eq(cases.id, noteLinks.cardId),
        isOpenCard(cases),
        visible(cases, focus),
      ),
    )
    // Ids start with the time, so this is the latest first, in the index's own order.
    .orderBy(desc(noteLinks.cardId))
    .limit(MOST.cases)
    .prepare(),
  open: db
    .select(OF_TASK)
    .from(tasks)
    .where(and(eq(tasks.caseId, sql.placeholder("caseId")), isOpenCard(tasks), visible(tasks, focus)))
    .limit(MOST.tasks)
    .prepare(),
  latest: db
    .select(OF_MESSAGE)
    .from(messages)
    .where(and(eq(messages.caseId, sql.placeholder("caseId")), visible(messages, focus)))
    .orderBy(desc(messages.number))
    .limit(MOST.subjects)
    .prepare(),
  waiting: db
    .select(OF_TASK)
    .from(tasks)
    .where(and(eq(tasks.status, "waiting"), visible(tasks, focus)))
    .limit(MOST.waiting)
    .prepare(),
  inThread: db
    .select({ caseId: messages.caseId })
    .from(messages)
    .where(
      and(
        eq(messages.thread, sql.placeholder("thread")),
        sql`case_id is not null`,
        ne(messages.id, sql.placeholder("except")),
      ),
    )
    .orderBy(desc(messages.number))
    .limit(1)
    .prepare(),
}));

/** Everybody that the actor can see in the vault, with those whose notes are too new for its index. */
export function entitiesKnown({ db, vault, settings, actor }: Reading): Entity[] {
  if (!vault) return [];
  const indexed = vault.entities(vault.folders(settings.vaultFolders).people);
  const paths = new Set(indexed.map(({ path }) => path));
  const made = db
    .select()
    .from(noteWrites)
    .where(MAKES_ENTITY)
    .orderBy(desc(noteWrites.number))
    .limit(MOST.newEntities)
    .all();
  const fresh = made.flatMap(({ path, state, edit }) => {
    if (paths.has(path) || edit?.action !== "create") return [];
    const due =
      state === "pending" &&
      maySeeAt(
        actor,
        path,
        sensitivityAt(settings.folderRules, path, edit.properties.sensitivity as Sensitivity),
      );
    return due || (state === "written" && vault.read(path)) ? entityOf(path, edit.properties) : [];
  });

  const aliases = Object.entries(settings.aliases);
  return [...indexed, ...fresh].map((entity) => {
    const own = aliases.filter(([, path]) => path === entity.path).map(([alias]) => alias);
    return own.length > 0 ? { ...entity, aliases: [...entity.aliases, ...own] } : entity;
  });
}

export function activeRules({ db }: Reading): Rule[] {
  return ruleRows.allBy(db, "state", "active");
}

/** `replayed` is a message that is being planned again, which must not find itself or the case that it opened. */
export function knowledgeOf(ctx: Reading, item: Item, entities: Entity[], replayed?: Message): Knowledge {
  const { db, actor, settings } = ctx;
  const { linked, waiting, ...ofCase } = statements(db, focusOf(actor));
  const known = (card: Case | undefined) =>
    card && card.id !== replayed?.openedCaseId && maySee(actor, card)
      ? knownCase(ctx, card, ofCase)
      : undefined;

  return {
    ...pick(settings, ["timeZone", "domains", "channelDomains"]),
    owner: {
      names: [findOwner(ctx).name].filter((name) => name !== OWNER_NAME),
      addresses: settings.ownAddresses,
    },
    rules: activeRules(ctx).filter((rule) => isRuleVisible(ctx, rule, entities)),
    entities,
    caseNamed(name) {
      const ref = parseRef(name);
      const task = ref?.kind === "task" ? taskRows.findBy(db, "number", ref.number) : undefined;
      if (task) return maySee(actor, task) ? known(visibleCase(ctx, task.caseId)) : undefined;
      return known(
        ref?.kind === "case" ? caseRows.findBy(db, "number", ref.number) : caseRows.findBy(db, "id", name),
      );
    },
    caseOfThread: () => known(caseOfThread(ctx, item, replayed?.id)),
    casesOf: (path) => linked.all({ path }).flatMap(({ card }) => known(card) ?? []),
    waiting: () => waiting.all().filter(isTodo).map(knownTask),
    findDate,
  };
}

function isRuleVisible(ctx: Reading, { when, then }: Rule, entities: Entity[]): boolean {
  if (ctx.actor.role === "owner") return true;
  const people = [when.person, then.person].filter((path) => path !== undefined);
  return (
    (then.sensitivity === undefined || atLeast(SENSITIVITIES, "private", then.sensitivity)) &&
    (then.caseId === undefined || visibleCase(ctx, then.caseId) !== undefined) &&
    people.every((person) => entities.some(({ path }) => path === person))
  );
}

export function caseOfThread(ctx: Reading, item: Item, except = ""): Case | undefined {
  const appointment = item.event ? appointmentFor(ctx, item.event) : appointmentOfMeeting(ctx, item);
  const { inThread } = statements(ctx.db, focusOf(ctx.actor));
  const found = threadsOf(ctx, item).map((thread) => inThread.get({ thread, except })?.caseId);
  return visibleCase(ctx, [...found, appointment?.caseId].find(Boolean) ?? null);
}

/** The names that its thread may go by, the surest first. Replies can arrive before what they answer. */
export function threadsOf(
  ctx: Reading,
  { channel, externalId, threadId, inReplyTo, references = [] }: Item,
): [string, ...string[]] {
  const above = [inReplyTo, ...references.toReversed().slice(0, 10), references[0]].flatMap((id) =>
    id ? bareId(id) : [],
  );
  const parent = above.map((key) => messageWithKey(ctx, channel, key)).find(Boolean);
  const own = (name: string) => `${channel} ${name}`;
  const [first = own(bareId(externalId)), ...rest] = distinct([
    ...(threadId ? [own(threadId)] : []),
    ...(parent ? [parent.thread] : []),
    ...[...above.slice(-1), bareId(externalId)].map(own),
  ]);
  return [first, ...rest];
}

/** A case that its thread or its name leads to needs no more than its row, so the rest is read when it is asked for. */
function knownCase(
  ctx: Reading,
  card: Case,
  ofCase: Pick<ReturnType<typeof statements>, "open" | "latest">,
): KnownCase {
  let open: KnownTask[] | undefined;
  let subjects: string[] | undefined;
  return {
    ...pick(card, ["id", "title", "summary", "lane", "domain", "priority"]),
    ref: caseRef(card),
    get tasks() {
      return (open ??= ofCase.open.all({ caseId: card.id }).map(knownTask));
    },
    get notes() {
      return [
        ...new Set([...card.noteRefs.map(({ path }) => path), ...this.tasks.flatMap(({ notes }) => notes)]),
      ];
    },
    get subjects() {
      return (subjects ??= ofCase.latest
        .all({ caseId: card.id })
        .map((message) => subjectOfMessage(ctx, message)));
    },
  };
}

/** A voice note has no subject line, so its opening stands for one. */
function subjectOfMessage(ctx: Reading, message: Pick<Message, keyof typeof OF_MESSAGE>): string {
  return message.channel === "voice" ? (textOf(ctx, message)?.slice(0, 400) ?? message.title) : message.title;
}

function knownTask(task: Pick<Task, keyof typeof OF_TASK>): KnownTask {
  return {
    ...pick(task, ["id", "title", "caseId", "wait"]),
    todo: isTodo(task),
    notes: task.noteRefs.map(({ path }) => path),
  };
}

export function cuesOf(item: Item, people: string[]): Cues {
  return {
    channel: item.channel,
    sender: readAddresses(item.from ?? "")[0]?.email,
    people,
    text: ownWords(item),
  };
}

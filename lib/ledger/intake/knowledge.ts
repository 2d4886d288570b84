import { and, desc, eq, ne, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { MAKES_ENTITY, messages, noteWrites } from "@/db/schema";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { maySee, maySeeAt, sensitivityAt } from "@/lib/domain/authority/sight";
import { bareId } from "@/lib/domain/routing/clean";
import { entityOf } from "@/lib/domain/routing/entity";
import type { Item } from "@/lib/domain/routing/item";
import type { Candidate, Entity, Knowledge } from "@/lib/domain/routing/knowledge";
import { readAddresses } from "@/lib/domain/routing/planner/addresses";
import { ownWords } from "@/lib/domain/routing/planner/own-words";
import type { Cues, Rule } from "@/lib/domain/routing/rule";
import { atLeast, distinct, pick } from "@/lib/domain/values";
import { parseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { findDate } from "@/lib/intake/dates";
import { findOwner, OWNER_NAME } from "../access/directory";
import { appointmentOfMeeting } from "../appointments/occurrences";
import type { Reading } from "../context";
import { caseRows, ruleRows, taskRows } from "../tables";
import { visibleCase } from "../visibility";
import { candidatesOf, knownCase, waitingTodos } from "./known-cases";
import { appointmentFor, type Message, messageWithKey } from "./messages";

const NEWEST_ENTITIES = 200;

const inThread = prepared((db) =>
  db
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
    .prepare(),
);

/** A person whose note was saved a moment ago must not get a second one. */
export async function refreshPeople({ vault, settings }: Reading): Promise<void> {
  if (vault?.isAvailable()) await vault.refresh([vault.folders(settings.vaultFolders).people]);
}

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
    .limit(NEWEST_ENTITIES)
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
  const isOther = ({ id }: { id: string }) => id !== replayed?.openedCaseId;
  const candidates = new Map<string, Candidate[]>();
  const known = (card: Case | undefined) =>
    card && isOther(card) && maySee(actor, card) ? knownCase(ctx, card) : undefined;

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
    casesOf(path) {
      const found = candidates.get(path) ?? candidatesOf(ctx, path).filter(isOther);
      candidates.set(path, found);
      return found;
    },
    waiting: () => waitingTodos(ctx),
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
  const found = threadsOf(ctx, item).map((thread) => inThread(ctx.db).get({ thread, except })?.caseId);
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

export function cuesOf(item: Item, people: string[]): Cues {
  return {
    channel: item.channel,
    sender: readAddresses(item.from ?? "")[0]?.email,
    people,
    text: ownWords(item),
  };
}

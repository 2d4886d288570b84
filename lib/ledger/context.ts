import type { Db } from "@/db/rows";
import type { OperationName, Output, Parsed } from "@/lib/contracts/operations";
import type { NudgeItem } from "@/lib/contracts/views/oversight";
import type { Instant, Moment } from "@/lib/domain/agenda/time";
import type { Actor } from "@/lib/domain/authority/actor";
import type { Sensitivity } from "@/lib/domain/authority/sensitivity";
import type { Decision } from "@/lib/domain/decision";
import type { GuardJob } from "@/lib/domain/guardrails/source";
import type { EventType } from "@/lib/domain/history/event";
import type { AdapterName } from "@/lib/domain/nudges/adapter";
import type { Settings } from "@/lib/domain/settings";
import type { findCommit } from "@/lib/integrations/git";
import type { Cache } from "@/lib/search/cache-file";
import type { Skill } from "@/lib/text/skills";
import type { Vault } from "@/vault-adapter/vault";
import type { Assertion } from "./passkeys/require";

export interface Shelf {
  has(id: string): boolean;
  get(id: string): string | undefined;
  put(id: string, text: string): void;
  /** Faster for many. A crash can leave one torn, so nothing may refer to these ids yet. */
  putNew(texts: { id: string; text: string }[]): Promise<void>;
  remove(id: string): void;
  ids(): string[];
}

export type Backups = Omit<Output<"listBackups">, "total" | "nextCursor">;

/** What reaches outside, and writes to the ledger as Docket itself. */
export interface Jobs {
  guard(job: GuardJob): Promise<void>;
  /** Gives the path of the backup. */
  backUp(): Promise<string>;
  backups(settings: Settings): Backups;
  doctor(): Promise<Output<"runDoctor">>;
  export(file: string, form: Parsed<"exportLedger">["form"]): Promise<Output<"exportLedger">>;
  nudge(how: { dryRun: boolean }): Promise<NudgeItem[]>;
  testAdapter(name: AdapterName): Promise<NudgeItem>;
}

/** What the ledger needs from the process around it. */
export interface Host {
  version: string;
  /** Where people reach the pages. */
  origin(): string;
  /** Starts `docket` by full paths, since a desktop application has no shell to find it. */
  command: [node: string, script: string];

  vaultFor(settings: Settings): Vault | undefined;
  /** The folder's absolute path, if it can serve as the vault. */
  checkVault(folder: string): Decision<string>;
  checkFolder(field: string, folder: string): Decision<string>;
  makeVault(folder: string): Decision<{ vaultPath: string; made: string[] }>;
  /** Edits, until the outbox has made them. */
  edits: Shelf;
  /** The texts of messages, until their source notes are written. */
  texts: Shelf;
  fixtures: Shelf;
  ownSkills(): Skill[];
  /** The absolute path, if intake may watch it. */
  checkSource(
    field: "dropFolder" | "voiceDatabase",
    typed: string,
    vaultPath: string | null,
  ): Decision<string>;
  cardIndex: Cache;
  /** Says how many files held the text. */
  eraseInHome(text: string, how: { preview: boolean }): number;
  backups(): string[];
  /** When a restore was last tried, and found whole. */
  lastVerifiedRestoreAt(): Instant | null;
  jobs: Jobs;
  /** Whether the machine was asleep at that instant. */
  sleptThrough(at: Instant): boolean;

  // For checking evidence.
  /** Nothing for a location that is not a full path. */
  fullPath(location: string): string | undefined;
  mayLookIn(folders: string[], file: string): boolean;
  readFile(file: string): Promise<{ digest: string; bytes?: Buffer } | undefined>;
  findCommit: typeof findCommit;
  copies: { put(bytes: Buffer): string; get(digest: string): Buffer | undefined };
}

export interface Reading extends Moment {
  db: Db;
  host: Host;
  actor: Actor;
  settings: Settings;
  /** As the actor sees it. */
  vault: Vault | undefined;
  /** Makes a note that is no history, such as when a sign-in was used. A read goes on if this cannot be written. */
  jot(note: () => void): void;
}

export function actingAs<C extends Reading>(ctx: C, actor: Actor): C {
  return { ...ctx, actor, vault: ctx.vault?.seenBy(actor.sight, ctx.settings.folderRules) };
}

export interface Writing extends Reading {
  correlationId: string;
  /** What the write leaves for after its commit. */
  trace: Trace;
  /** What a passkey would have to sign. Docket's own changes have none. */
  request?: { name: OperationName; input: unknown; assertion: Assertion | undefined };
}

export interface Trace {
  events: EventType[];
  /** Set when something on a card of this sensitivity changed without an event. */
  pulse?: Sensitivity | undefined;
  /** The secret for a new sign-in's cookie, which must stay out of the answer's body. */
  session?: string;
  /** A passkey has signed this write. */
  confirmed?: boolean;
}

/** For an operation that can wait until it has something to say or do. */
export interface Waits<N extends OperationName> {
  seconds(input: Parsed<N>): number;
  /** Nothing if it should run now; otherwise the instant, if any, at which time alone could change that. */
  idleUntil(ctx: Reading, input: Parsed<N>): { at: Instant | undefined } | undefined;
}

export interface Query<N extends OperationName> {
  (ctx: Reading, input: Parsed<N>): Output<N> | Promise<Output<N>>;
  wait?: Waits<N>;
}

export interface Command<N extends OperationName, Seen = undefined> {
  wait?: Waits<N>;
  /** Looks outside the ledger, before the transaction opens. */
  inspect?(ctx: Reading, input: Parsed<N>): Seen | Promise<Seen>;
  run(tx: Writing, input: Parsed<N>, seen: Seen): Output<N>;
  /** It may write notes, so the answer is held until the outbox has run. `finish` implies it. */
  awaitsOutbox?: true;
  /** Gives the final answer, once the outbox has run what the change queued. */
  finish?(ctx: Reading, answer: Output<N>, input: Parsed<N>): Output<N>;
  /** More calls follow at once, so its entries for people's notes can wait for theirs. */
  hasSequel?(input: Parsed<N>): boolean;
  /** May refuse with something more useful than "your role lacks this". */
  explainDenial?(ctx: Reading, params: Record<string, string>): Decision;
}

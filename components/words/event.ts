import type { EventView } from "@/lib/contracts/views/history";
import { spellDay } from "@/lib/domain/agenda/days";
import type { Verdict } from "@/lib/domain/review/review";
import type { Lane } from "@/lib/domain/work/case";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Status } from "@/lib/domain/work/task";
import { FIELD } from "./fields";
import { LANE, STATUS } from "./labels";

const JUDGED: Record<Verdict, string> = {
  approve: "approved it",
  request_changes: "asked for changes",
  reject: "rejected it",
};

const PLAIN: Partial<Record<EventView["type"], string>> = {
  "case.created": "opened this case",
  "task.created": "added this task",
  "task.claimed": "claimed it",
  "task.submitted": "submitted it",
  "list.changed": "changed a list",
  "comment.added": "commented",
  "run.planned": "posted a plan",
  "run.started": "started work",
  "run.progressed": "reported progress",
  "evidence.added": "added evidence",
  "claim.released": "released it",
  "claim.revoked": "revoked the claim",
  "lease.expired": "ended the lease",
  "handoff.noted": "added to the handoff",
  "handoff.dismissed": "dismissed the handoff",
  "change.undone": "undid a change",
  "participant.successor_named": "named a successor",
  "grant.issued": "gave a grant",
  "grant.revoked": "revoked a grant",
  "passkey.enrolled": "added a passkey",
  "passkey.removed": "removed a passkey",
  "passkey.reported_lost": "reported a passkey lost",
  "passkey.recovery_cancelled": "took back the report of a lost passkey",
  "message.linked": "added a message",
  "message.unlinked": "took a message out",
  "card.bound": "bound it to an outside issue",
  "card.unbound": "unbound it from its outside issue",
  "text.erased": "erased a secret",
};

/** What the actor did, to follow their name, and any words that came with it. */
export function sayEvent(event: EventView): { did: string; words: string | undefined } {
  const { text, comment, description, title } = event.data ?? {};
  const words = [text, comment, description, title, event.reason].find(
    (value): value is string => typeof value === "string" && value !== "",
  );
  return { did: PLAIN[event.type] ?? particular(event), words };
}

const ON_NOTE: Partial<Record<EventView["type"], (note: string) => string>> = {
  "note.queued": (note) => `asked for a change to ${note}`,
  "note.written": (note) => `wrote in ${note}`,
  "note.failed": (note) => `could not write in ${note}`,
  "note.undo_queued": (note) => `asked to put ${note} back`,
  "note.undone": (note) => `put ${note} back as it was`,
  "note.kept": (note) => `left ${note} alone`,
};

const ON_EFFECT: Partial<Record<EventView["type"], string>> = {
  "effect.requested": "asked to",
  "effect.approved": "approved the request to",
  "effect.declined": "declined the request to",
  "effect.used": "used the approval to",
  "effect.withdrawn": "withdrew the request to",
};

function particular({ type, after = {}, data = {} }: EventView): string {
  const onNote = ON_NOTE[type];
  if (onNote) return onNote(`“${noteName(String(data.path))}”`);
  const onEffect = ON_EFFECT[type];
  if (onEffect) return `${onEffect} ${String(data.effect).replaceAll("_", " ")} (${String(data.target)})`;
  if (type === "occurrence.completed") return `did what was due on ${spellDay(String(data.occurrence))}`;
  if (type === "occurrence.skipped") return `skipped what was due on ${spellDay(String(data.occurrence))}`;
  if (type === "run.model_called") return `called ${String(data.modelUsed)}`;
  if (type === "task.reviewed")
    return JUDGED[data.decision as Verdict] + (data.late ? ", after it had moved on" : "");
  if (type === "case.moved") return after.lane ? `moved it to ${LANE[after.lane as Lane]}` : "reordered it";
  if (type === "task.moved") {
    if ("disputed" in after) return after.disputed ? "put it in dispute" : "settled the dispute";
    return after.status ? `moved it to ${STATUS[after.status as Status][0]}` : "updated it";
  }
  const names = [...new Set(Object.keys(after).flatMap((field) => FIELD[field] ?? []))];
  return names.length > 0 ? `changed the ${names.join(", ")}` : "edited it";
}

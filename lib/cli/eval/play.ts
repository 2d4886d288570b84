import path from "node:path";
import type { ApiClient } from "@/lib/client/client";
import { dayInTimeZone } from "@/lib/domain/agenda/time";
import { getRefusalFromError } from "@/lib/domain/decision";
import { modelFailure, type ModelResult } from "@/lib/domain/model/call";
import type { ModelSetting } from "@/lib/domain/model/setting";
import { pick } from "@/lib/domain/values";
import { callModel } from "@/lib/integrations/models";
import { withTempFolder } from "@/lib/runtime/backups/read-only-ledger";
import { openTrialHome, type TrialHome } from "@/lib/runtime/trial-home";
import { writeDemoFiles } from "../demo/files";
import { formatError } from "../output";
import { judgeItem, type Verdict } from "./judge";
import { type Change, listAll, listChanges, readState } from "./state";
import type { Week } from "./week";
import type { WeekItem } from "./week-items";

export interface ItemResult extends Pick<WeekItem, "number" | "kind" | "expected"> {
  week: string;
  text: string;
  verdict: Verdict;
  reason: string;
  changes: Change[];
  /** `outcome` is "accepted", "dismissed", or why Docket refused to apply it. */
  suggestions: { title: string; details: string[]; outcome: string }[];
  /** What the model answered while it planned. There are two if the first was sent back, and none if the rules planned. */
  answers: unknown[];
}

/** A week makes at most four calls an item, so it needs no daily limit. */
const DAILY_CALLS = 100_000;

/** Plays a week on a throwaway home and vault, and reports each item as soon as it has been judged. */
export function playWeek(
  week: Week,
  model: ModelSetting,
  until: AbortSignal,
  report: (result: ItemResult) => void,
) {
  return withTempFolder(async (folder) => {
    let now = week.items[0]?.item.occurredAt ?? "";
    const firstDay = dayInTimeZone(week.timeZone, now);
    const calls: ModelResult[] = [];
    const home = openTrialHome(
      folder,
      () => now,
      async (setting, prompt, signal) => {
        const result = await callModel(setting, prompt, signal);
        calls.push(signal.aborted ? modelFailure("slow", "It took longer than its timeoutSeconds.") : result);
        return result;
      },
    );
    until.addEventListener("abort", home.stop);
    try {
      await setUp(home, week, model, writeDemoFiles(path.join(folder, "vault"), week.notes));
      for (const played of week.items) {
        now = played.item.occurredAt;
        const owner = await home.signIn();
        const look = () => home.settleNotes().then(() => readState(owner, firstDay));
        const before = await look();
        calls.length = 0;
        const filed = await fileAndWait(played.isOwn ? owner : home.docket, played);
        until.throwIfAborted();
        const answers = calls.flatMap((call) =>
          call.ok ? [call.answer] : call.cause === "nonsense" ? [null] : [],
        );
        const isUnplanned = home.isWaitingForModel(filed.id);
        // A model that is not working says nothing about how well it understands.
        if (isUnplanned && answers.length < 2) {
          const cause = calls.findLast((call) => !call.ok)?.message ?? filed.question;
          throw new Error(`The model gave no plan. ${cause ?? ""}`);
        }

        const after = await look();
        const changes = listChanges(before, after);
        const queue = await listAll((page) => owner("listReviewQueue", page));
        const suggestions = queue.flatMap(({ suggestion }) => suggestion ?? []);
        if (isUnplanned) await archiveMessage(owner, filed.id);
        const { verdict, reason, rightSuggestions } = isUnplanned
          ? {
              verdict: "wrong" as const,
              reason: "Docket refused both of the model's plans.",
              rightSuggestions: [] as number[],
            }
          : await judgeItem(home, week, played, { changes, suggestions, after });

        const decided: ItemResult["suggestions"] = [];
        for (const [at, { id, title, details }] of suggestions.entries())
          decided.push({
            title,
            details,
            outcome: await decide(owner, id, rightSuggestions.includes(at + 1)),
          });
        report({
          week: week.file,
          ...pick(played, ["number", "kind", "expected"]),
          text: played.item.text,
          verdict,
          reason,
          changes,
          suggestions: decided,
          answers,
        });
      }
    } finally {
      until.removeEventListener("abort", home.stop);
      await home.close();
    }
  });
}

async function setUp(home: TrialHome, week: Week, model: ModelSetting, vaultPath: string) {
  const owner = await home.signIn();
  await owner("updateSettings", {
    timeZone: week.timeZone,
    ownAddresses: [week.owner.email],
    vaultPath,
    model: { ...model, dailyCalls: DAILY_CALLS },
  });
  await owner("updateParticipant", { id: (await owner("getMe", {})).id, name: week.owner.name });
}

async function fileAndWait(client: ApiClient, { item }: WeekItem) {
  let result = await client("fileItem", { item });
  while (result.pending) result = (await client("awaitFiling", { ids: [result.id] })).items[0] ?? result;
  return result;
}

/** Archives an item that got no usable plan. Docket would otherwise try it again in the middle of a later item. */
async function archiveMessage(owner: ApiClient, messageId: string) {
  const inbox = await listAll((page) => owner("listInbox", page));
  const left = inbox.find(({ message }) => message?.id === messageId);
  if (left) await owner("updateInboxItem", { id: left.id, stage: "archived" });
}

async function decide(owner: ApiClient, id: string, isRight: boolean): Promise<string> {
  let outcome = "dismissed";
  try {
    if (isRight) return await owner("decideProposal", { id, decision: "approve" }).then(() => "accepted");
  } catch (error) {
    if (!getRefusalFromError(error)) throw error;
    outcome = formatError(error);
  }
  await owner("decideProposal", { id, decision: "decline" });
  return outcome;
}

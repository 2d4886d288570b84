import type { RequestChannel } from "../auth/actor";
import { formatCount } from "../text";
import { distinct, sum } from "../values";
import { type DetectedFinding, ledgerFinding } from "./finding";
import type { GuardrailSettings } from "./work-detectors";

export const OPERATION_CLASSES = [
  "read",
  "comment",
  "work",
  "edit",
  "notes",
  "file",
  "review",
  "approve",
  "administer",
] as const;
export type OperationClass = (typeof OPERATION_CLASSES)[number];

export const OPERATION_CLASS_LABELS: Record<OperationClass, string> = {
  read: "read",
  comment: "comment",
  work: "claim and work on tasks",
  edit: "make and edit cards",
  notes: "write notes",
  file: "file incoming items",
  review: "review",
  approve: "approve effects and plans",
  administer: "take back claims and administer",
};

export const CONTRACT_ENTRY_POINTS = ["browser", "api", "mcp", "cli"] as const satisfies RequestChannel[];

/** The owner's statement of what a participant is meant to do. Breaches are reported, but never blocked. */
export interface ParticipantContract {
  purpose: string;
  /** The permitted classes of operation. If the list is not empty, every other class breaches the contract. */
  allowed: OperationClass[];
  prohibited: OperationClass[];
  /** The channels that the participant is expected to use. An empty list allows any channel. */
  entryPoints: (typeof CONTRACT_ENTRY_POINTS)[number][];
}

/** What a participant's grants allow, and what the participant has done recently. */
export interface ParticipantActivity {
  name: string;
  contract: ParticipantContract | null;
  granted: OperationClass[];
  cameThrough: RequestChannel[];
  /** The operations that were refused to the participant in the last day. */
  refused: { operation: string; times: number }[];
}

export function classesOutsideContract(
  { allowed, prohibited }: ParticipantContract,
  granted: OperationClass[],
): OperationClass[] {
  return granted.filter(
    (kind) => prohibited.includes(kind) || (allowed.length > 0 && !allowed.includes(kind)),
  );
}

export function detectContractDrift(
  { name, contract, granted, cameThrough, refused }: ParticipantActivity,
  { refusalsADay }: GuardrailSettings,
): DetectedFinding[] {
  const { entryPoints = [] } = contract ?? {};
  const beyond = contract ? classesOutsideContract(contract, granted) : [];
  const strayed =
    entryPoints.length > 0
      ? cameThrough.filter((channel) => !entryPoints.some((known) => known === channel))
      : [];
  const refusals = sum(refused.map(({ times }) => times));
  const tried = distinct(refused.map(({ operation }) => operation));
  const breaches = [
    beyond.length > 0 &&
      `Its grants let it ${beyond.map((kind) => OPERATION_CLASS_LABELS[kind]).join("; ")}, which its contract does not.`,
    strayed.length > 0 && `It came in through ${strayed.join(" and ")}, which its contract does not name.`,
    refusals >= refusalsADay && `It was refused ${formatCount(refusals, "time")} in a day.`,
  ].filter(Boolean);
  if (breaches.length === 0) return [];
  return [
    ledgerFinding("contract_drift", name, [], breaches.join(" "), { beyond, strayed, refusals, tried }),
  ];
}

import type { Channel } from "../authority/actor";
import { counted } from "../text";
import { distinct, sum } from "../values";
import { type Detection, OWN_SOURCE } from "./finding";
import type { Thresholds } from "./work-detectors";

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

export const CLASS_WORDS: Record<OperationClass, string> = {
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

export const ENTRY_POINTS = ["browser", "api", "mcp", "cli"] as const satisfies Channel[];

/** What the owner says a participant is for. Nothing enforces it. */
export interface Contract {
  purpose: string;
  /** If it names any, all others are beyond the contract. */
  allowed: OperationClass[];
  prohibited: OperationClass[];
  /** If it names none, any will do. */
  entryPoints: (typeof ENTRY_POINTS)[number][];
}

/** What a participant can do, and has lately done. */
export interface Conduct {
  name: string;
  contract: Contract | null;
  granted: OperationClass[];
  cameThrough: Channel[];
  /** In the last day. */
  refused: { operation: string; times: number }[];
}

export function beyondContract(
  { allowed, prohibited }: Contract,
  granted: OperationClass[],
): OperationClass[] {
  return granted.filter(
    (kind) => prohibited.includes(kind) || (allowed.length > 0 && !allowed.includes(kind)),
  );
}

export function contractDrift(
  { name, contract, granted, cameThrough, refused }: Conduct,
  { refusalsADay }: Thresholds,
): Detection[] {
  const { entryPoints = [] } = contract ?? {};
  const beyond = contract ? beyondContract(contract, granted) : [];
  const strayed =
    entryPoints.length > 0
      ? cameThrough.filter((channel) => !entryPoints.some((known) => known === channel))
      : [];
  const refusals = sum(refused.map(({ times }) => times));
  const tried = distinct(refused.map(({ operation }) => operation));
  const said = [
    beyond.length > 0 &&
      `Its grants let it ${beyond.map((kind) => CLASS_WORDS[kind]).join("; ")}, which its contract does not.`,
    strayed.length > 0 && `It came in through ${strayed.join(" and ")}, which its contract does not name.`,
    refusals >= refusalsADay && `It was refused ${counted(refusals, "time")} in a day.`,
  ].filter(Boolean);
  if (said.length === 0) return [];
  const facts = { beyond, strayed, refusals, tried };
  return [
    {
      rule: "contract_drift",
      source: OWN_SOURCE,
      subject: name,
      title: null,
      detail: said.join(" "),
      facts,
      cardIds: [],
      restsOn: [OWN_SOURCE],
    },
  ];
}

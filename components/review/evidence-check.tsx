import clsx from "clsx";
import { ShieldAlert, ShieldCheck, ShieldQuestionMark, ShieldX } from "lucide-react";
import type { EvidenceView } from "@/lib/contracts/views/review";
import { TINT } from "../ui/badge";

const FOUND = {
  passed: [ShieldCheck, "good", "Docket checked:"],
  failed: [ShieldX, "bad", "Failed Docket’s check:"],
  unchecked: [ShieldQuestionMark, "plain", "Not checked by Docket."],
  changed: [ShieldAlert, "warn", "Changed since Docket checked it."],
  gone: [ShieldAlert, "bad", "Gone since Docket checked it."],
} as const;

export function hasDrifted(
  evidence: EvidenceView,
): evidence is EvidenceView & { sinceCheck: "changed" | "gone" } {
  return evidence.sinceCheck === "changed" || evidence.sinceCheck === "gone";
}

/** Docket's own finding, on a ground of its own so that nothing a worker writes can pass for it. */
export function EvidenceCheck({ evidence }: { evidence: EvidenceView }) {
  const [Icon, tone, words] = FOUND[hasDrifted(evidence) ? evidence.sinceCheck : evidence.check];
  return (
    <p className={clsx("flex w-fit gap-1.5 rounded-md px-2 py-1 text-xs", TINT[tone])}>
      <Icon className="mt-px size-3.5 shrink-0" />
      <span>
        <span className="font-medium">{words}</span>{" "}
        {hasDrifted(evidence) ? "What was submitted is not what is there now." : evidence.checkDetail}
      </span>
    </p>
  );
}

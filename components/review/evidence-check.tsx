import clsx from "clsx";
import { ShieldAlert, ShieldCheck, ShieldQuestionMark, ShieldX } from "lucide-react";
import type { EvidenceView } from "@/lib/contracts/views/review";
import { TONE_TINT_CLASSES } from "../ui/badge";

const CHECK_RESULT_DISPLAY = {
  passed: [ShieldCheck, "good", "Docket checked:"],
  failed: [ShieldX, "bad", "Failed Docket’s check:"],
  unchecked: [ShieldQuestionMark, "plain", "Not checked by Docket."],
  changed: [ShieldAlert, "warn", "Changed since Docket checked it."],
  gone: [ShieldAlert, "bad", "Gone since Docket checked it."],
} as const;

export function isEvidenceChangedOrGone(
  evidence: EvidenceView,
): evidence is EvidenceView & { sinceCheck: "changed" | "gone" } {
  return evidence.sinceCheck === "changed" || evidence.sinceCheck === "gone";
}

/**
 * Shows the result of Docket's own check of a piece of evidence. It has a tinted background so that a
 * worker's text cannot imitate it.
 */
export function EvidenceCheckNotice({ evidence }: { evidence: EvidenceView }) {
  const [Icon, tone, words] =
    CHECK_RESULT_DISPLAY[isEvidenceChangedOrGone(evidence) ? evidence.sinceCheck : evidence.check];
  return (
    <p className={clsx("flex w-fit gap-1.5 rounded-md px-2 py-1 text-xs", TONE_TINT_CLASSES[tone])}>
      <Icon className="mt-px size-3.5 shrink-0" />
      <span>
        <span className="font-medium">{words}</span>{" "}
        {isEvidenceChangedOrGone(evidence)
          ? "What was submitted is not what is there now."
          : evidence.checkDetail}
      </span>
    </p>
  );
}

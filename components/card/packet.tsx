import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import type { TaskPacket } from "@/lib/contracts/views/packet";
import { utf8ByteLength, formatCount } from "@/lib/domain/text";
import { useApiQuery } from "../data/queries";
import { Badge } from "../ui/badge";
import { CopyButton } from "../ui/copyable";
import { DisclosureSummary } from "../ui/disclosure";
import { PreformattedText } from "../ui/preformatted-text";
import { LoadingOrError, PageSection } from "../ui/page";
import type { BadgeSpec } from "../labels/labels";

const RETRIEVAL_BADGES: Record<TaskPacket["provenance"]["retrieval"], BadgeSpec> = {
  complete: ["Notes complete", "good"],
  partial: ["Notes incomplete", "warn"],
  unavailable: ["Vault unavailable", "warn"],
  not_needed: ["No notes needed", "plain"],
};

export function PacketSection({ task }: { task: TaskView }) {
  const [open, setOpen] = useState(false);
  return (
    <PageSection title="Packet">
      <details className="rounded-lg border" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <DisclosureSummary className="px-4 py-2.5 font-medium">What an agent would get</DisclosureSummary>
        <div className="space-y-3 px-4 pb-4">{open && <PacketText id={task.id} />}</div>
      </details>
    </PageSection>
  );
}

function PacketText({ id }: { id: string }) {
  const markdown = useApiQuery("getPacket", { id, as: "agent", format: "markdown" });
  const json = useApiQuery("getPacket", { id, as: "agent", format: "json" });
  const error = markdown.error ?? json.error;
  if (error || typeof markdown.data !== "string" || typeof json.data !== "object")
    return <LoadingOrError error={error} />;

  const { retrieval, sources, leftOut, budget } = json.data.provenance;
  return (
    <>
      <div className="flex items-start gap-2">
        <p className="flex flex-1 flex-wrap items-center gap-x-2 gap-y-1 text-muted">
          <Badge of={RETRIEVAL_BADGES[retrieval]} />
          {formatCount(new Set(sources.map(({ path }) => path)).size, "note")} cited ·{" "}
          {toKilobytes(utf8ByteLength(markdown.data))} of {toKilobytes(budget)} kB
        </p>
        <CopyButton label="Copy the packet" text={markdown.data} />
      </div>
      <ul aria-label="Left out" className="text-xs wrap-anywhere text-muted empty:hidden">
        {leftOut.map(({ what, why }, index) => (
          <li key={index}>
            Left out: <bdi className="text-ink">{what}</bdi> ({why})
          </li>
        ))}
      </ul>
      <PreformattedText label="The packet’s text">{markdown.data}</PreformattedText>
    </>
  );
}

function toKilobytes(bytes: number): number {
  return Math.round(bytes / 100) / 10;
}

import { Download } from "lucide-react";
import { useState } from "react";
import { API_ROOT } from "@/lib/contracts/protocol";
import type { EvidenceView } from "@/lib/contracts/views/review";
import { useRead } from "../data/queries";
import { Markdown } from "../markdown/markdown";
import { WrittenIn } from "../markdown/vault-link";
import { buttonClass } from "../ui/button";
import { Summary } from "../ui/disclosure";
import { Excerpt } from "../ui/excerpt";
import { Pending } from "../ui/page";
import { Diff } from "./diff";

const SHOWS: Partial<Record<EvidenceView["type"], string>> = {
  note: "The note",
  commit: "The diff",
  screenshot: "The picture",
};

/** A commit cannot change, and reading it runs git. */
export function readingOf({ type }: Pick<EvidenceView, "type">) {
  return type === "commit" ? ({ staleTime: "static", refetchInterval: false } as const) : {};
}

interface Props {
  evidence: EvidenceView;
  /** Of a note, for the links in it. */
  path: string | undefined;
}

export function EvidencePreview({ unfolded = false, ...props }: Props & { unfolded: boolean | undefined }) {
  const [open, setOpen] = useState(unfolded);
  return (
    <details data-preview open={unfolded} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <Summary className="w-fit py-1 text-xs font-medium text-muted hover:text-ink">
        {SHOWS[props.evidence.type] ?? "The file"}
      </Summary>
      <div className="mt-1 space-y-2">{open && <Preview {...props} />}</div>
    </details>
  );
}

function Preview({ evidence: { id, type, description }, path }: Props) {
  const { data, error } = useRead("getEvidence", { id }, readingOf({ type }));
  if (!data) return <Pending error={error} />;
  if (!data.preview) return <p className="text-muted">Docket can no longer read it.</p>;

  const { kind } = data.preview;
  const text = data.preview.text ?? "";
  const file = `${API_ROOT}/evidence/${id}/file`;
  if (kind === "diff") return <Diff label="The commit’s diff" text={text} />;
  if (kind === "note")
    return (
      <div
        role="group"
        aria-label="The note’s text"
        tabIndex={0}
        className="max-h-80 space-y-2 overflow-y-auto rounded-lg bg-well p-3"
      >
        {data.sinceCheck === "changed" && <p className="text-xs text-muted">As it reads now:</p>}
        <WrittenIn value={{ path }}>
          <Markdown as="excerpt" text={text} />
        </WrittenIn>
      </div>
    );
  return (
    <>
      {data.sinceCheck !== "unchanged" && (
        <p className="text-xs text-muted">
          {data.fromCopy
            ? "This is Docket’s copy, from when it checked the file."
            : "Docket kept no copy. This is the file as it is now."}
        </p>
      )}
      {kind === "text" && <Excerpt label="The file’s text">{text}</Excerpt>}
      {/* eslint-disable-next-line @next/next/no-img-element -- The optimiser would fetch it without the sign-in. */}
      {kind === "image" && <img src={file} alt={description} className="max-h-80 rounded-lg border" />}
      <a download href={file} className={`${buttonClass("quiet")} -ms-3 text-xs`}>
        <Download className="size-4" /> Download
      </a>
    </>
  );
}

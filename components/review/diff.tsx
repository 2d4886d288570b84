import clsx from "clsx";
import { useMemo } from "react";
import { type DiffFile, type DiffLine, parseGitDiff } from "./diff-lines";

const LINE_CLASSES: Record<DiffLine["kind"], string> = {
  added: "bg-good-fill/12 text-good",
  removed: "bg-bad-fill/10 text-bad",
  kept: "",
  gap: "bg-well text-muted",
};

export function DiffViewer({ label, text }: { label: string; text: string }) {
  const { message, files } = useMemo(() => parseGitDiff(text), [text]);
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      dir="ltr"
      className="max-h-96 overflow-y-auto rounded-lg border text-xs leading-5"
    >
      {message && <p className="px-3 py-2 whitespace-pre-wrap">{message}</p>}
      {files.length === 0 && (
        <p className="px-3 py-2 text-muted">Git shows no changes for it, as it does for a merge.</p>
      )}
      {files.map((file, index) => (
        <FileDiff key={index} file={file} />
      ))}
    </div>
  );
}

function FileDiff({ file: { name, remarks, lines } }: { file: DiffFile }) {
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return (
    <div>
      <p className="sticky top-0 flex gap-2 bg-sunken px-3 py-1.5">
        <span className="min-w-0 flex-1 font-medium">
          {name} <span className="font-normal text-muted">{remarks.join(", ")}</span>
        </span>
        <span className="text-good">+{count("added")}</span>
        <span className="text-bad">−{count("removed")}</span>
      </p>
      <pre className="whitespace-pre-wrap">
        {lines.map(({ text, kind, number }, index) => (
          <span
            key={index}
            data-number={number}
            className={clsx(
              "relative block ps-12 pe-2 before:absolute before:start-0 before:w-10 before:text-end before:text-muted before:content-[attr(data-number)]",
              LINE_CLASSES[kind],
            )}
          >
            {text}
            {"\n"}
          </span>
        ))}
      </pre>
    </div>
  );
}

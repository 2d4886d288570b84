import { Copy } from "lucide-react";
import { toast } from "sonner";
import { IconButton } from "./button";

export function CopyButton({ label, text }: { label: string; text: string }) {
  const copy = () =>
    void navigator.clipboard.writeText(text).then(
      () => toast("Copied"),
      () => toast.error("The browser would not copy it. Select it instead."),
    );
  return <IconButton label={label} icon={Copy} onClick={copy} />;
}

export function CopyableText({ label, text }: { label: string; text: string }) {
  return (
    <div role="group" aria-label={label} className="flex items-start gap-2 rounded-lg bg-sunken p-3">
      <code className="min-w-0 flex-1 py-1 text-start text-xs break-all whitespace-pre-wrap text-ink select-all">
        {text}
      </code>
      <CopyButton label="Copy" text={text} />
    </div>
  );
}

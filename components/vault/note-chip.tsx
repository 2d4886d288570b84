import clsx from "clsx";
import { FileText } from "lucide-react";
import { noteNameFromPath, type NoteRef } from "@/lib/domain/work/note-ref";
import { noteHref } from "../data/urls";
import { useApiQuery } from "../data/queries";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";

/**
 * A small link to a note. `brief` is for board cards, and drops a leading date from the name so that the rest
 * fits.
 */
export function NoteChip({ note, brief }: { note: NoteRef; brief?: boolean }) {
  const name = noteNameFromPath(note.path);
  return (
    <Link
      href={noteHref(note)}
      title={note.path}
      draggable={false}
      className={clsx(
        "relative inline-flex h-6 max-w-full items-center gap-1 rounded-md px-1.5 align-middle text-xs hover:bg-sunken",
        brief ? "bg-well hover:text-ink" : "border bg-surface text-ink",
      )}
    >
      <FileText className="size-3 shrink-0 text-muted" />
      <span dir="auto" className="truncate">
        {brief ? name.replace(/^\d{4}-\d\d-\d\d (?=\S)/, "") : name}
        {note.heading && ` › ${note.heading.replace(/(?<=\S)#(?=\S)/g, " › ")}`}
      </span>
    </Link>
  );
}

/**
 * A link to a note, with a badge if the note is missing or the vault is unavailable. Each one makes a
 * request, so avoid it in long lists.
 */
export function NoteChipWithStatus({ note }: { note: NoteRef }) {
  const state = useApiQuery("getNotePresence", { path: note.path }).data?.state;
  return (
    <span className="inline-flex max-w-full flex-wrap items-center gap-1.5">
      <NoteChip note={note} />
      {state === "missing" && <Badge of={["Missing from the vault", "warn"]} />}
      {state === "unavailable" && <Badge of={["Vault unavailable", "plain"]} />}
    </span>
  );
}

export function obsidianHref(url: string, heading: string | undefined): string {
  return heading ? url + encodeURIComponent(`#${heading}`) : url;
}

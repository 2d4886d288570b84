import clsx from "clsx";
import { FileText } from "lucide-react";
import { noteName, type NoteRef } from "@/lib/domain/work/note-ref";
import { noteHref } from "../data/address";
import { useRead } from "../data/queries";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";

/** `brief` is for a card's face, where a source note's date would leave no room for its name. */
export function NoteChip({ note, brief }: { note: NoteRef; brief?: boolean }) {
  const name = noteName(note.path);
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

/** Also says when the note cannot be opened, and why. That takes a request, so it is not for long lists. */
export function LocatedNoteChip({ note }: { note: NoteRef }) {
  const state = useRead("getNotePresence", { path: note.path }).data?.state;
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

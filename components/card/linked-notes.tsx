import { ExternalLink, X } from "lucide-react";
import { useState } from "react";
import { formatCount } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import type { NoteRef } from "@/lib/domain/work/note-ref";
import { useApiQuery } from "../data/queries";
import { IconButton, TextButton, AddButton } from "../ui/button";
import { ListRow, RowList, PageSection } from "../ui/page";
import { NoteChipWithStatus, obsidianHref } from "../vault/note-chip";
import { NotePicker } from "../vault/note-picker";
import type { CardEditor } from "./use-card-editor";

export function LinkedNotes({ editor }: { editor: CardEditor }) {
  const { card, allowed, save } = editor;
  const [picking, setPicking] = useState(false);
  const { noteRefs, hiddenLinks } = card;
  if (!allowed && noteRefs.length + hiddenLinks === 0) return null;

  return (
    <PageSection
      title="Notes"
      action={allowed && <AddButton onClick={() => setPicking(true)}>Link a note</AddButton>}
    >
      <RowList>
        {noteRefs.map((note) => (
          <LinkedNote key={`${note.path}#${note.heading ?? ""}`} note={note} editor={editor} />
        ))}
      </RowList>
      {hiddenLinks > 0 && <p className="text-muted">{formatCount(hiddenLinks, "link")} hidden from you.</p>}
      {picking && (
        <NotePicker
          onPick={(note) => void save({ noteRefs: [...noteRefs, note] }, { done: "Note linked" })}
          onClose={() => setPicking(false)}
        />
      )}
    </PageSection>
  );
}

function LinkedNote({ note, editor: { card, allowed, save } }: { note: NoteRef; editor: CardEditor }) {
  const unlink = () =>
    void save({ noteRefs: card.noteRefs.filter((other) => other !== note) }, { done: "Note unlinked" });
  const relink = (path: string) =>
    void save(
      { noteRefs: distinct(card.noteRefs.map((other) => (other === note ? { ...note, path } : other))) },
      { done: "Note relinked" },
    );
  const link = useApiQuery("getNotePresence", { path: note.path }).data;
  return (
    <ListRow
      actions={
        <>
          {link?.obsidianUrl && (
            <a
              href={obsidianHref(link.obsidianUrl, note.heading)}
              className="flex h-6 items-center gap-1 text-xs text-muted hover:text-ink"
            >
              Open in Obsidian <ExternalLink className="size-3" />
            </a>
          )}
          {allowed && <IconButton label={`Unlink ${note.path}`} icon={X} onClick={unlink} />}
        </>
      }
    >
      <NoteChipWithStatus note={note} />
      {allowed && link?.likely?.[0] !== undefined && (
        <p className="mt-1.5 flex flex-wrap items-center gap-x-3 text-xs text-muted">
          Link instead:
          {link.likely.map((path) => (
            <TextButton
              key={path}
              dir="auto"
              className="min-h-6 text-start wrap-anywhere"
              onClick={() => relink(path)}
            >
              {path.replace(/\.md$/i, "")}
            </TextButton>
          ))}
        </p>
      )}
    </ListRow>
  );
}

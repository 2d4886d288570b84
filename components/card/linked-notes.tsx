import { ExternalLink, Plus, X } from "lucide-react";
import { useState } from "react";
import { formatCount } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import type { NoteRef } from "@/lib/domain/work/note-ref";
import { useApiQuery } from "../data/queries";
import { Button, IconButton, TextButton } from "../ui/button";
import { ListRow, RowList, PageSection } from "../ui/page";
import { NoteChipWithStatus, obsidianHref } from "../vault/note-chip";
import { NotePicker } from "../vault/note-picker";
import type { CardEditor } from "./use-card-editor";

export function LinkedNotes({ editor: { card, allowed, save } }: { editor: CardEditor }) {
  const [picking, setPicking] = useState(false);
  const { noteRefs, hiddenLinks } = card;
  if (!allowed && noteRefs.length + hiddenLinks === 0) return null;

  const relink = (missing: NoteRef, path: string) =>
    void save(
      { noteRefs: distinct(noteRefs.map((note) => (note === missing ? { ...note, path } : note))) },
      { done: "Note relinked" },
    );

  return (
    <PageSection
      title="Notes"
      action={
        allowed && (
          <Button look="quiet" icon={Plus} onClick={() => setPicking(true)}>
            Link a note
          </Button>
        )
      }
    >
      <RowList>
        {noteRefs.map((note) => (
          <LinkedNote
            key={`${note.path}#${note.heading ?? ""}`}
            note={note}
            onRelink={allowed ? (path) => relink(note, path) : undefined}
            onUnlink={
              allowed
                ? () =>
                    void save(
                      { noteRefs: noteRefs.filter((other) => other !== note) },
                      { done: "Note unlinked" },
                    )
                : undefined
            }
          />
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

interface LinkedNoteProps {
  note: NoteRef;
  onUnlink: (() => void) | undefined;
  onRelink: ((path: string) => void) | undefined;
}

function LinkedNote({ note, onUnlink, onRelink }: LinkedNoteProps) {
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
          {onUnlink && <IconButton label={`Unlink ${note.path}`} icon={X} onClick={onUnlink} />}
        </>
      }
    >
      <NoteChipWithStatus note={note} />
      {onRelink && link?.likely?.[0] !== undefined && (
        <p className="mt-1.5 flex flex-wrap items-center gap-x-3 text-xs text-muted">
          Link instead:
          {link.likely.map((path) => (
            <TextButton
              key={path}
              dir="auto"
              className="min-h-6 text-start wrap-anywhere"
              onClick={() => onRelink(path)}
            >
              {path.replace(/\.md$/i, "")}
            </TextButton>
          ))}
        </p>
      )}
    </ListRow>
  );
}

import { ExternalLink, Plus, X } from "lucide-react";
import { useState } from "react";
import type { NoteRef } from "@/lib/domain/work/note-ref";
import { useRead } from "../data/queries";
import { Button, IconButton } from "../ui/button";
import { Row, Rows, Section } from "../ui/page";
import { LocatedNoteChip, obsidianHref } from "../vault/note-chip";
import { NotePicker } from "../vault/note-picker";
import type { Editing } from "./use-edit";

export function LinkedNotes({ editing: { card, allowed, save } }: { editing: Editing }) {
  const [picking, setPicking] = useState(false);
  const { noteRefs } = card;
  if (!allowed && noteRefs.length === 0) return null;

  return (
    <Section
      title="Notes"
      action={
        allowed && (
          <Button look="quiet" icon={Plus} onClick={() => setPicking(true)}>
            Link a note
          </Button>
        )
      }
    >
      <Rows>
        {noteRefs.map((note) => (
          <LinkedNote
            key={`${note.path}#${note.heading ?? ""}`}
            note={note}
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
      </Rows>
      {picking && (
        <NotePicker
          onPick={(note) => void save({ noteRefs: [...noteRefs, note] }, { done: "Note linked" })}
          onClose={() => setPicking(false)}
        />
      )}
    </Section>
  );
}

function LinkedNote({ note, onUnlink }: { note: NoteRef; onUnlink: (() => void) | undefined }) {
  const link = useRead("getNotePresence", { path: note.path }).data;
  return (
    <Row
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
      <LocatedNoteChip note={note} />
    </Row>
  );
}

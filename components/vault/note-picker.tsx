import { keepPreviousData, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { noteName, type NoteRef } from "@/lib/domain/work/note-ref";
import { one } from "../data/keys";
import { api, useRead } from "../data/queries";
import { moveWithArrows } from "../ui/arrows";
import { Choice } from "../ui/choice";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { isComposing } from "../ui/form";
import { folderTrail } from "../words/vault";
import { NoVault } from "./no-vault";

interface Props {
  /** Do not ask for a heading. */
  wholeNotes?: boolean;
  onPick: (note: NoteRef) => void;
  onClose: () => void;
}

export function NotePicker({ wholeNotes, onPick, onClose }: Props) {
  const client = useQueryClient();
  const [q, setQ] = useState("");
  const [chosen, setChosen] = useState<{ path: string; headings: string[] }>();
  const state = useRead("getVault", {}).data?.state ?? "ready";
  const search = { q, limit: 8 };
  const notes = useRead("listNotes", search, { placeholderData: keepPreviousData }).data?.items;

  const pick = (note: NoteRef) => {
    onPick(note);
    onClose();
  };
  const choose = async (path: string) => {
    const note = wholeNotes ? undefined : await api("getNote", { path }).catch(() => undefined);
    const headings = [...new Set(note?.headings.map(({ text }) => text).filter(Boolean))];
    if (headings.length > 0) setChosen({ path, headings });
    else pick({ path });
  };
  // Enter means the best match for what is typed, even if the list has not caught up.
  const chooseFirst = async () => {
    const { items } = await client.query({
      queryKey: one("listNotes", search),
      queryFn: () => api("listNotes", search),
    });
    if (items[0]) await choose(items[0].path);
  };

  return (
    <Dialog title={chosen ? "Link to which part?" : "Link a note"} about={chosen?.path} onClose={onClose}>
      {(state === "none" || state === "unavailable") && <NoVault state={state} />}
      <div className="space-y-2" onKeyDown={moveWithArrows("input, button")}>
        {(state === "ready" || state === "indexing") && !chosen && (
          <>
            <TextField
              hideLabel
              label="Find a note"
              name="q"
              placeholder="Type part of its name or alias"
              value={q}
              onChange={({ target }) => setQ(target.value)}
              onKeyDown={(event) => {
                if (event.key === "Enter" && !isComposing(event)) void chooseFirst();
              }}
            />
            <div>
              {notes?.map(({ path }) => (
                <Choice key={path} onClick={() => void choose(path)} aside={folderTrail(path)}>
                  {noteName(path)}
                </Choice>
              ))}
            </div>
            {state === "indexing" ? (
              <p className="px-2 text-muted">The vault is still being indexed, so more notes may appear.</p>
            ) : (
              notes?.length === 0 && (
                <p className="px-2 text-muted">No note has that in its name, alias or folder.</p>
              )
            )}
          </>
        )}
        {chosen && (
          <div>
            <Choice autoFocus onClick={() => pick({ path: chosen.path })}>
              The whole note
            </Choice>
            {chosen.headings.map((heading) => (
              <Choice key={heading} aside="Heading" onClick={() => pick({ path: chosen.path, heading })}>
                {heading}
              </Choice>
            ))}
          </div>
        )}
      </div>
    </Dialog>
  );
}

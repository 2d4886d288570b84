import { keepPreviousData, useQueryClient } from "@tanstack/react-query";
import { type ComponentProps, type KeyboardEvent, useId, useRef, useState } from "react";
import { noteName } from "@/lib/domain/work/note-ref";
import { useDesk } from "../data/desk";
import { one } from "../data/keys";
import { api, useRead } from "../data/queries";
import { TextArea } from "../ui/fields";
import { isComposing } from "../ui/form";
import { folderTrail } from "../words/vault";

const OPEN_LINK = /\[\[([^[\]|#\n]{0,100})$/;

/** A text area that offers notes after `[[`. */
export function SummaryField({ onKeyDown, ...props }: ComponentProps<typeof TextArea>) {
  const client = useQueryClient();
  const hasVault = useDesk().settings.vaultPath !== null;
  const area = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [q, setQ] = useState<string>();
  const [active, setActive] = useState(0);
  const search = { q: q ?? "", limit: 6 };
  const enabled = hasVault && q !== undefined;
  const found = useRead("listNotes", search, { enabled, placeholderData: keepPreviousData }).data;
  const notes = (enabled && found?.items) || [];

  const insert = async (path: string) => {
    // The bare name is enough unless it would lead to a namesake.
    const byName = await api("resolveLink", { target: noteName(path) }).catch(() => undefined);
    const target = byName?.path === path ? noteName(path) : path.replace(/\.md$/i, "");
    const field = area.current;
    const typed = field ? typedIn(field) : undefined;
    if (!field || typed === undefined) return;
    const end = field.selectionStart + (field.value.startsWith("]]", field.selectionStart) ? 2 : 0);
    field.setRangeText(`${target}]]`, field.selectionStart - typed.length, end, "end");
    setQ(undefined);
  };
  // The list on screen may be for fewer letters than have been typed.
  const insertActive = async () => {
    const { items } = await client.query({
      queryKey: one("listNotes", search),
      queryFn: () => api("listNotes", search),
    });
    if (items[active]) await insert(items[active].path);
  };

  const onKey = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const step = (by: number) => () => setActive((active + by + notes.length) % notes.length);
    const commands: Record<string, () => void> = {
      ArrowDown: step(1),
      ArrowUp: step(-1),
      Enter: () => void insertActive(),
      Escape: () => setQ(undefined),
    };
    const offering = notes.length > 0 && !isComposing(event) && !event.metaKey && !event.ctrlKey;
    const command = offering ? commands[event.key] : undefined;
    if (command) {
      event.preventDefault();
      command();
    } else onKeyDown?.(event);
  };

  return (
    <div className="relative">
      <TextArea
        {...props}
        ref={area}
        help={hasVault ? "Type [[ to link a note." : undefined}
        aria-autocomplete="list"
        aria-controls={notes.length > 0 ? listId : undefined}
        aria-activedescendant={notes[active] && `${listId}-${active}`}
        onKeyDown={onKey}
        onChange={({ target }) => {
          setQ(typedIn(target));
          setActive(0);
        }}
        onSelect={({ currentTarget }) => setQ((was) => (typedIn(currentTarget) === was ? was : undefined))}
        onBlur={() => setQ(undefined)}
      />
      {notes.length > 0 && (
        <ul
          id={listId}
          role="listbox"
          aria-label="Notes to link"
          className="absolute inset-x-0 top-full z-10 -mt-4 max-w-sm rounded-lg border bg-surface p-1 shadow-lg"
          // The caret stays in the text.
          onMouseDown={(event) => event.preventDefault()}
        >
          {notes.map(({ path, title }, index) => (
            <li
              key={path}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === active}
              className="flex h-8 cursor-pointer items-center gap-3 rounded-md px-2 hover:bg-well aria-selected:bg-sunken"
              onClick={() => void insert(path)}
            >
              <span dir="auto" className="flex-1 truncate">
                {title}
              </span>
              <span className="max-w-[45%] truncate text-xs text-muted">{folderTrail(path)}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** What stands between an unclosed `[[` and the caret. */
function typedIn({ value, selectionStart }: HTMLTextAreaElement): string | undefined {
  return OPEN_LINK.exec(value.slice(0, selectionStart))?.[1];
}

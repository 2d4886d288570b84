import { keepPreviousData } from "@tanstack/react-query";
import { Command as Cmdk } from "cmdk";
import { type LucideIcon, Plus, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import type { SearchResult } from "@/lib/contracts/views/vault";
import { fold } from "@/lib/domain/search/terms";
import { distinct } from "@/lib/domain/values";
import { useMay } from "../data/desk";
import { useGo } from "../data/go";
import { api, useRead } from "../data/queries";
import { Overlay } from "../ui/dialog";
import { isComposing } from "../ui/form";
import { Key } from "../ui/key";
import { Matched } from "../vault/matched";
import { hrefOfResult, RESULT_ICONS, WhereItIs } from "../vault/search-result";
import { sayError } from "../words/refusal";
import type { Command } from "./commands";

interface Props {
  commands: Command[];
  /** Offers what was typed as a new to-do. */
  onCapture: ((line: string) => void) | undefined;
  onClose: () => void;
}

interface Entry {
  value: string;
  group: string;
  icon: LucideIcon | undefined;
  words: ReactNode;
  aside?: ReactNode;
  run: () => unknown;
}

const FOUND = 8;

export function Palette({ commands, onCapture, onClose }: Props) {
  const go = useGo();
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState<string>();
  const afterwards = useRef<() => unknown>(undefined);
  const q = typed.trim();
  const searches = useMay("search") && q !== "";
  const search = useRead(
    "search",
    { q, limit: FOUND },
    { enabled: searches, placeholderData: keepPreviousData },
  );
  const isBehind = searches && (search.isPending || search.isPlaceholderData);

  const matching = commands.filter((command) => matches(command, q)).map(entryOf);
  const found = ((searches && search.data?.items) || []).map((result) => entryOfResult(result, q, go));
  const capture: Entry[] =
    onCapture && q && !isBehind
      ? [{ value: "capture", group: "New", icon: Plus, words: `Add a to-do: ${q}`, run: () => onCapture(q) }]
      : [];
  const entries = [...matching, ...found, ...capture];
  const selected = entries.find(({ value }) => value === chosen) ?? entries[0];

  // Once the palette has gone and given focus back, so that a command can take it.
  const choose = (run: () => unknown) => {
    afterwards.current = run;
    onClose();
  };
  // Enter means the best match for what is typed, even if the list has not caught up.
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || isComposing(event) || !isBehind || matching.length > 0) return;
    event.preventDefault();
    void api("search", { q, limit: 1 }).then(
      ({ items: [best] }) => best && choose(() => go(hrefOfResult(best))),
      () => undefined,
    );
  };

  return (
    <Overlay title="Search and commands" onClose={onClose} onClosed={() => afterwards.current?.()}>
      <Cmdk
        loop
        label="Search and commands"
        shouldFilter={false}
        vimBindings={false}
        value={selected?.value ?? ""}
        onValueChange={setChosen}
        onKeyDown={onKeyDown}
      >
        <div className="flex items-center gap-3 border-b ps-4 pe-12">
          <Search className="size-4 shrink-0 text-muted" />
          <Cmdk.Input
            dir="auto"
            maxLength={LIMITS.title}
            placeholder="Search cards and notes, or type a command"
            className="h-14 min-w-0 flex-1 text-base outline-none"
            value={typed}
            onValueChange={(text) => {
              setTyped(text);
              setChosen(undefined);
            }}
          />
        </div>
        <Cmdk.List label="Matches" className="max-h-[min(26rem,60dvh)] scroll-py-8 overflow-y-auto p-2">
          {distinct(entries.map(({ group }) => group)).map((group) => (
            <Cmdk.Group
              key={group}
              heading={<span className="block px-2 pt-2 pb-1 text-xs font-medium text-muted">{group}</span>}
            >
              {entries
                .filter((entry) => entry.group === group)
                .map(({ value, icon: Icon, words, aside, run }) => (
                  <Cmdk.Item
                    key={value}
                    value={value}
                    onSelect={() => choose(run)}
                    className="flex h-9 cursor-pointer items-center gap-3 rounded-md px-2 aria-selected:bg-sunken"
                  >
                    {Icon ? <Icon className="size-4 shrink-0 text-muted" /> : <span className="w-4" />}
                    <span dir="auto" className="flex-1 truncate text-left">
                      {words}
                    </span>
                    <span className="flex max-w-[45%] items-center gap-1 truncate text-xs text-muted">
                      {aside}
                    </span>
                  </Cmdk.Item>
                ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
        <p role="status" className="px-4 pb-4 text-muted empty:hidden">
          {searches && search.error
            ? sayError(search.error)
            : entries.length === 0 && (isBehind ? "Searching…" : "Nothing matches that.")}
        </p>
      </Cmdk>
    </Overlay>
  );
}

/** Each typed word must begin one of the command's. */
function matches({ group, label, also = "", rare }: Command, q: string): boolean {
  const words = fold(`${group} ${label} ${also}`).split(/[\s-]+/);
  return q === ""
    ? !rare
    : fold(q)
        .split(/[\s-]+/)
        .every((start) => words.some((word) => word.startsWith(start)));
}

function entryOf({ group, label, icon, keys, run }: Command): Entry {
  const aside = keys?.split(/(?<!Mod) /).map((key, at) => <Key hint key={at} name={key} />);
  return { value: `${group} ${label}`, group, icon, words: label, aside, run };
}

function entryOfResult(result: SearchResult, q: string, go: (href: string) => void): Entry {
  return {
    value: hrefOfResult(result),
    group: "Cards and notes",
    icon: RESULT_ICONS[result.kind],
    words: <Matched text={result.title} query={q} />,
    aside: <WhereItIs result={result} />,
    run: () => go(hrefOfResult(result)),
  };
}

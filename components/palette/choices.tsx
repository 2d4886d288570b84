import { Command as Cmdk } from "cmdk";
import { type LucideIcon, Search } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import { fold } from "@/lib/domain/search/terms";
import { distinct } from "@/lib/domain/values";
import { Overlay } from "../ui/dialog";
import { isComposing } from "../ui/form";

export interface Choice {
  value: string;
  group?: string;
  icon?: LucideIcon | undefined;
  words: ReactNode;
  aside?: ReactNode;
  run: () => unknown;
}

interface Props {
  title: string;
  placeholder: string;
  typed: string;
  onType: (typed: string) => void;
  choices: Choice[];
  /** While the list trails the typing, this gives what Enter is to run. */
  awaitBest?: (() => Promise<Choice["run"] | undefined>) | undefined;
  status?: ReactNode;
  onClose: () => void;
}

/** A list that is narrowed by typing. The caller does the narrowing. */
export function Choices({ title, placeholder, typed, onType, choices, awaitBest, status, onClose }: Props) {
  const [chosen, setChosen] = useState<string>();
  const afterwards = useRef<Choice["run"]>(undefined);
  const box = useRef<HTMLDivElement>(null);
  const hasMoved = useRef(false);
  const selected = choices.find(({ value }) => value === chosen) ?? choices[0];
  // It runs once the list has gone and given focus back, so that it can take the focus.
  const choose = (run: Choice["run"]) => {
    afterwards.current = run;
    onClose();
  };

  return (
    <Overlay title={title} onClose={onClose} onClosed={() => afterwards.current?.()}>
      <Cmdk
        loop
        label={title}
        shouldFilter={false}
        vimBindings={false}
        value={selected?.value ?? ""}
        onValueChange={setChosen}
        ref={box}
        onKeyDown={(event) => {
          if (event.key !== "Enter") hasMoved.current = event.key === "ArrowDown" || event.key === "ArrowUp";
          if (event.key !== "Enter" || isComposing(event) || !awaitBest || hasMoved.current) return;
          event.preventDefault();
          void awaitBest().then((run) => run && box.current && choose(run));
        }}
      >
        <div className="flex items-center gap-3 border-b ps-4 pe-12">
          <Search className="size-4 shrink-0 text-muted" />
          <Cmdk.Input
            dir="auto"
            maxLength={LIMITS.title}
            placeholder={placeholder}
            className="h-14 min-w-0 flex-1 text-base outline-none"
            value={typed}
            onValueChange={(text) => {
              onType(text);
              setChosen(undefined);
            }}
          />
        </div>
        <Cmdk.List label="Matches" className="max-h-[min(26rem,60dvh)] scroll-py-8 overflow-y-auto p-2">
          {distinct(choices.map(({ group = "" }) => group)).map((heading) => (
            <Cmdk.Group
              key={heading}
              value={heading}
              heading={
                heading && (
                  <span className="block px-2 pt-2 pb-1 text-xs font-medium text-muted">{heading}</span>
                )
              }
            >
              {choices
                .filter(({ group = "" }) => group === heading)
                .map((choice) => (
                  <Line key={choice.value} {...choice} run={() => choose(choice.run)} />
                ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
        <p role="status" className="px-4 pb-4 text-muted empty:hidden">
          {status || (choices.length === 0 && "Nothing matches that.")}
        </p>
      </Cmdk>
    </Overlay>
  );
}

function Line({ value, icon: Icon, words, aside, run }: Choice) {
  return (
    <Cmdk.Item
      value={value}
      onSelect={run}
      className="flex h-9 cursor-pointer items-center gap-3 rounded-md px-2 aria-selected:bg-sunken"
    >
      {Icon && <Icon className="size-4 shrink-0 text-muted" />}
      <span dir="auto" className="flex-1 truncate text-left">
        {words}
      </span>
      <span className="flex max-w-[45%] items-center gap-1 truncate text-xs text-muted">{aside}</span>
    </Cmdk.Item>
  );
}

/** Each typed word must begin one of the text's. */
export function matches(text: string, typed: string): boolean {
  const wordsOf = (some: string) => fold(some).split(/[\s-]+/);
  return wordsOf(typed).every((start) => wordsOf(text).some((word) => word.startsWith(start)));
}

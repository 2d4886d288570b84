import { type LucideIcon, Search } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import { fold } from "@/lib/domain/search/terms";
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

/** A list that the caller narrows by what is typed. A library for it would not fit the board's budget for scripts. */
export function Choices({ title, placeholder, typed, onType, choices, awaitBest, status, onClose }: Props) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const afterwards = useRef<Choice["run"]>(undefined);
  // By value, so that it stays on its row when more arrive.
  const [chosen, setChosen] = useState<string>();
  const at = Math.max(
    0,
    choices.findIndex(({ value }) => value === chosen),
  );
  useEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [at, typed]);

  // It runs once the list has gone and given focus back, so that it can take the focus.
  const choose = (run: Choice["run"] | undefined) => {
    if (!run || !list.current) return;
    afterwards.current = run;
    onClose();
  };
  const step = (by: number) => () => setChosen(choices[(at + by + choices.length) % choices.length]?.value);
  const enter = () =>
    awaitBest && chosen === undefined ? void awaitBest().then(choose) : choose(choices[at]?.run);
  const onKeyDown = (event: KeyboardEvent) => {
    const command = { ArrowDown: step(1), ArrowUp: step(-1), Enter: enter }[event.key];
    if (!command || isComposing(event)) return;
    event.preventDefault();
    command();
  };

  return (
    <Overlay title={title} onClose={onClose} onClosed={() => afterwards.current?.()}>
      <div className="flex items-center gap-3 border-b ps-4 pe-12">
        <Search className="size-4 shrink-0 text-muted" />
        <input
          role="combobox"
          aria-label={title}
          aria-expanded={choices.length > 0}
          aria-controls={id}
          aria-activedescendant={choices[at] && `${id}-${at}`}
          dir="auto"
          autoComplete="off"
          maxLength={LIMITS.title}
          placeholder={placeholder}
          className="h-14 min-w-0 flex-1 text-base outline-none"
          value={typed}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            onType(target.value);
            setChosen(undefined);
          }}
        />
      </div>
      <div
        ref={list}
        id={id}
        role="listbox"
        aria-label="Matches"
        tabIndex={-1}
        className="max-h-[min(26rem,60dvh)] scroll-py-10 overflow-y-auto p-2 empty:hidden"
        // The caret stays in the field.
        onMouseDown={(event) => event.preventDefault()}
      >
        {choices.map(({ value, group, icon: Icon, words, aside, run }, index) => (
          <Fragment key={value}>
            {group !== choices[index - 1]?.group && (
              <p aria-hidden className="px-2 pt-2 pb-1 text-xs font-medium text-muted">
                {group}
              </p>
            )}
            <div
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === at}
              className="flex h-9 cursor-pointer items-center gap-3 rounded-md px-2 hover:bg-well aria-selected:bg-sunken"
              onClick={() => choose(run)}
            >
              {Icon && <Icon className="size-4 shrink-0 text-muted" />}
              <span dir="auto" className="flex-1 truncate text-left">
                {words}
              </span>
              <span className="flex max-w-[45%] items-center gap-1 truncate text-xs text-muted">{aside}</span>
            </div>
          </Fragment>
        ))}
      </div>
      <p role="status" className="p-4 text-muted empty:hidden">
        {status || (choices.length === 0 && "Nothing matches that.")}
      </p>
    </Overlay>
  );
}

/** Each typed word must begin one of the text's. */
export function matches(text: string, typed: string): boolean {
  const wordsOf = (some: string) => fold(some).split(/[\s-]+/);
  return wordsOf(typed).every((start) => wordsOf(text).some((word) => word.startsWith(start)));
}

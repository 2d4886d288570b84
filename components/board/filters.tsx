import { type ComponentProps, type Ref, useEffect, useImperativeHandle, useRef } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import { useOpenCases } from "../card/open-cases";
import { setParams } from "../data/address";
import { useParticipants } from "../data/queries";
import { Button } from "../ui/button";
import { SelectField, TextField } from "../ui/fields";
import { isComposing } from "../ui/form";
import { focusItem } from "../ui/items";
import { PRIORITY } from "../words/labels";
import { type Filter, FILTERS } from "./queries";

export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));

interface Props {
  /** Of the field for words. */
  ref: Ref<HTMLInputElement>;
  filter: Filter;
  ofTasks: boolean;
  onUse: () => void;
  onClear: () => void;
}

export function Filters({ ref, filter, ofTasks, onUse, onClear }: Props) {
  return (
    <div role="search" aria-label="Filter" className="flex flex-wrap gap-2" onFocus={onUse}>
      <Typed
        ref={ref}
        label="Words"
        name="q"
        value={filter.q}
        maxLength={LIMITS.title}
        className="max-w-64 flex-2 basis-40"
      />
      <Typed
        label="Tag"
        name="tag"
        value={filter.tag}
        maxLength={LIMITS.name}
        className="max-w-32 flex-1 basis-20"
      />
      <Chosen
        label="Priority"
        name="priority"
        any="Any priority"
        of={Object.entries(PRIORITY)}
        value={filter.priority}
      />
      {ofTasks && <TaskFilters filter={filter} />}
      <Button look="quiet" onClick={onClear}>
        Clear
      </Button>
    </div>
  );
}

function TaskFilters({ filter }: Pick<Props, "filter">) {
  const people = useParticipants().map(({ id, name }): [string, string] => [id, name]);
  const cases = useOpenCases().map(({ ref, title }): [string, string] => [ref, title]);
  return (
    <>
      <Chosen
        label="Assignee"
        name="assignee"
        any="Any assignee"
        of={people}
        value={filter.assignee}
        unknown="Somebody else"
      />
      <Chosen label="Case" name="case" any="Every case" of={cases} value={filter.caseId} />
    </>
  );
}

type Field = Record<"label" | "name", string> & { value: string | undefined };

function Chosen({
  any,
  of,
  value = "",
  unknown = value,
  ...field
}: Field & { any: string; of: [string, string][]; unknown?: string }) {
  const choices = new Map([["", any], ...of]);
  if (!choices.has(value)) choices.set(value, unknown);
  return (
    <SelectField
      {...field}
      hideLabel
      className="max-w-44 flex-1 basis-32"
      of={[...choices]}
      value={value}
      onChange={({ target }) => setParams({ [field.name]: target.value || null })}
    />
  );
}

function Typed({ ref, value = "", ...field }: Field & ComponentProps<"input">) {
  const box = useRef<HTMLInputElement>(null);
  useImperativeHandle(ref, () => box.current as HTMLInputElement);
  // The address trails the typing, so it only sets the box when something else has changed it.
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = value;
  }, [value]);
  return (
    <TextField
      {...field}
      ref={box}
      hideLabel
      placeholder={field.label}
      defaultValue={value}
      onChange={({ target }) => setParams({ [field.name]: target.value || null }, value ? "replace" : "push")}
      onKeyDown={(event) => {
        if (isComposing(event) || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
        event.preventDefault();
        event.currentTarget.blur();
        focusItem(1);
      }}
    />
  );
}

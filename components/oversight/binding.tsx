import { useState } from "react";
import type { CardView } from "@/lib/contracts/views/cards";
import { BOUND_FIELDS, BOUND_WORDS, type BoundField } from "@/lib/domain/guardrails/binding";
import { saySource } from "@/lib/domain/guardrails/source";
import { distinct } from "@/lib/domain/values";
import { ButtonProperty } from "../card/property";
import type { Editing } from "../card/use-edit";
import { useAct } from "../data/act";
import { useMay, useToday } from "../data/desk";
import { useList } from "../data/queries";
import { Callout } from "../ui/badge";
import { Button, TextButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Ago } from "../ui/time";
import { PRIORITY } from "../words/labels";
import { sayDay } from "../words/time";
import { OutsideLink } from "./outside-work";

/** Offered only where there is an outside board to bind to. */
export function BindingProperty({ editing }: { editing: Editing }) {
  const { card } = editing;
  const [open, setOpen] = useState(false);
  const mayBind = useMay("bindTask");
  const sources = useList("listSources", {}, { enabled: mayBind }).items.map(({ source }) => source);
  const { binding } = card;
  if (!binding && sources.length === 0) return null;
  return (
    <>
      <ButtonProperty
        label="Bound to"
        value={binding && `${binding.externalId}, ${saySource(binding.source)}`}
        none="Nothing"
        onClick={() => setOpen(mayBind)}
      />
      {open && (
        <BindingDialog
          card={card}
          sources={distinct([...sources, ...(binding ? [binding.source] : [])])}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

/** How the card stands to its outside issue. */
export function BindingNotice({ editing: { card, allowed, save } }: { editing: Editing }) {
  const today = useToday();
  if (!card.binding?.counterpart) return null;
  const {
    source,
    externalId,
    owners,
    differs,
    counterpart: { missing, at, values },
  } = card.binding;
  const there = `${externalId} in ${saySource(source)}`;
  if (missing || !values)
    return (
      <Callout tone="warn">
        <p>It is bound to {there}, which is missing there. Nothing here has been changed.</p>
      </Callout>
    );
  const theirs: Record<BoundField, string> = {
    title: `“${values.title}”`,
    priority: values.priority ? PRIORITY[values.priority] : "none",
    dueOn: values.dueOn ? sayDay(values.dueOn, today) : "none",
    done: values.done ? "done" : "not done",
  };
  return (
    <Callout tone={differs.length > 0 ? "warn" : "plain"}>
      <p>
        <span className="font-medium">
          <OutsideLink url={values.url}>{there}</OutsideLink>
        </span>
        : <bdi>{values.status}</bdi>, as of <Ago at={at} />
      </p>
      {differs.map((field) => (
        <p key={field}>
          Its {BOUND_WORDS[field]} there is <bdi>{theirs[field]}</bdi>, and{" "}
          {owners[field] === "outside" ? saySource(source) : "Docket"} owns that.{" "}
          {allowed && field !== "done" && (
            <TextButton onClick={() => void save({ [field]: values[field] })}>
              Take that {BOUND_WORDS[field]}
            </TextButton>
          )}
        </p>
      ))}
    </Callout>
  );
}

function BindingDialog({
  card,
  sources,
  onClose,
}: {
  card: CardView;
  sources: string[];
  onClose: () => void;
}) {
  const act = useAct();
  const { id, binding } = card;
  const isCase = "lane" in card;
  const bind = (typed: Typed) =>
    act(
      isCase ? "bindCase" : "bindTask",
      {
        id,
        source: typed.text("source"),
        externalId: typed.text("externalId"),
        owners: Object.fromEntries(BOUND_FIELDS.map((field) => [field, typed.text(`owners.${field}`)])),
      },
      { quiet: true, done: "Bound" },
    );
  return (
    <Dialog
      title="Bind to an outside issue"
      about="Docket writes nothing there, and copies nothing by itself. It tells you when the two differ."
      onClose={onClose}
    >
      <Form submit={bind} onDone={onClose}>
        <div className="grid grid-cols-2 gap-4">
          <SelectField
            label="Board"
            name="source"
            of={Object.fromEntries(sources.map((source) => [source, saySource(source)]))}
            defaultValue={binding?.source}
          />
          <TextField
            autoFocus
            label="Its id there"
            name="externalId"
            placeholder="ABC-123"
            defaultValue={binding?.externalId}
          />
          {BOUND_FIELDS.map((field) => (
            <SelectField
              key={field}
              label={`Who owns the ${BOUND_WORDS[field]}`}
              name={`owners.${field}`}
              of={{ docket: "Docket", outside: "That board" }}
              defaultValue={binding?.owners[field]}
            />
          ))}
        </div>
        <Actions>
          {binding && (
            <Button
              look="quiet"
              onClick={() =>
                void act(isCase ? "unbindCase" : "unbindTask", { id }, { done: "Unbound" }).then(onClose)
              }
            >
              Unbind
            </Button>
          )}
          <Submit>Bind</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

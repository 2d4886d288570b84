import { Pencil } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Callout } from "../ui/badge";
import { IconButton, TextButton } from "../ui/button";
import { keepInDraft, readDraft, useDraftName } from "../ui/drafts";
import { TextField } from "../ui/fields";
import { FormButtonRow, Discard, Form, isImeComposing, SubmitButton } from "../ui/form";
import { CardSummaryField } from "./summary-field";
import { type CardEditor, useEditConflictCheck } from "./use-card-editor";

interface Props {
  editing: CardEditor;
  field: "title" | "summary";
}

/** A title is quickly typed again, and there Esc means "leave it as it was". */
function draftOf({ editing, field }: Props): string | undefined {
  return field === "summary" ? `summary ${editing.card.id}` : undefined;
}

export function EditInPlace({ editing, field, children }: Props & { children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const unsaved = readDraft(useDraftName(draftOf({ editing, field })))[field];
  const close = () => {
    flushSync(() => setOpen(false));
    button.current?.focus();
  };
  const onClick = ({ target }: MouseEvent) => {
    if (!(target as HTMLElement).closest("a") && getSelection()?.isCollapsed) setOpen(true);
  };

  if (open) return <InlineEditor editing={editing} field={field} onClose={close} />;
  if (!editing.allowed) return <div>{children}</div>;
  return (
    <div className="group flex items-start gap-2">
      <div className="min-w-0 flex-1 cursor-text" onClick={onClick}>
        {children}
        {unsaved !== undefined && unsaved !== editing.card[field] && (
          <p className="mt-1 text-xs text-muted">
            Your changes are not saved yet.{" "}
            <TextButton onClick={() => setOpen(true)}>Go on editing</TextButton>
          </p>
        )}
      </div>
      <IconButton
        ref={button}
        label={`Edit the ${field}`}
        icon={Pencil}
        className="group-hover:opacity-100 focus-visible:opacity-100 pointer-fine:opacity-0"
        onClick={() => setOpen(true)}
      />
    </div>
  );
}

function InlineEditor({ editing, field, onClose }: Props & { onClose: () => void }) {
  const { card, save } = editing;
  const draft = draftOf({ editing, field });
  const draftName = useDraftName(draft);
  // The draft remembers what it began from, so that a change made while it lay waiting is shown too.
  const [first] = useState(() => {
    const kept = readDraft(draftName);
    return field in kept && typeof kept.first === "string" ? kept.first : card[field];
  });
  const [typed, setTyped] = useState<string>();
  const withVersion = useEditConflictCheck(card, card[field]);
  const Input = field === "title" ? TextField : CardSummaryField;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape" && !isImeComposing(event)) onClose();
  };

  return (
    <Form
      data-keeps-escape
      className="space-y-2"
      draft={draft}
      onChange={() => keepInDraft(draftName, "first", first)}
      onDone={onClose}
      submit={(form) => {
        setTyped(form.text(field));
        return withVersion((expectedVersion) =>
          save({ [field]: form.text(field), expectedVersion }, { quiet: true, optimistic: undefined }),
        );
      }}
    >
      <Input
        autoFocus
        hideLabel
        label={field === "title" ? "Title" : "Summary"}
        name={field}
        defaultValue={first}
        onKeyDown={onKeyDown}
      />
      {card[field] !== first && card[field] !== typed && (
        <Callout tone="warn">
          <p className="font-medium">While you were typing, it was changed to:</p>
          <p dir="auto" className="line-clamp-6 whitespace-pre-wrap">
            {card[field]}
          </p>
        </Callout>
      )}
      <FormButtonRow>
        <Discard onDone={onClose} />
        <SubmitButton>Save</SubmitButton>
      </FormButtonRow>
    </Form>
  );
}

import type { ReactNode } from "react";
import { cardHref } from "../data/urls";
import { Markdown } from "../markdown/markdown";
import { OutsideIssueNotice } from "../guardrails/binding";
import { Link } from "../ui/link";
import { EditInPlace } from "./edit-in-place";
import { LinkedNotes } from "./linked-notes";
import { CardTimeline } from "./timeline";
import type { CardEditor } from "./use-card-editor";

interface Props {
  editor: CardEditor;
  crumb?: ReactNode;
  actions?: ReactNode;
  properties: ReactNode;
  children: ReactNode;
}

export function CardLayout({ editor, crumb, actions, properties, children }: Props) {
  const { card, allowed } = editor;
  return (
    <article className="@container space-y-6">
      <header className="flex flex-col gap-3">
        <div className="flex flex-wrap items-center gap-2 pe-8 text-muted">
          <Link href={cardHref(card.ref)} className="font-medium hover:underline">
            {card.ref}
          </Link>
          {crumb}
        </div>
        <EditInPlace editor={editor} field="title">
          <h1 dir="auto" className="text-xl font-semibold tracking-tight wrap-anywhere">
            {card.title}
          </h1>
        </EditInPlace>
        {actions}
      </header>

      <div className="grid gap-x-8 gap-y-6 @2xl:grid-cols-[minmax(0,1fr)_17rem] @2xl:grid-rows-[auto_1fr]">
        <div className="min-w-0 space-y-6">
          {(allowed || card.summary) && (
            <EditInPlace editor={editor} field="summary">
              {card.summary ? <Markdown text={card.summary} /> : <p className="text-muted">Add a summary…</p>}
            </EditInPlace>
          )}
          <OutsideIssueNotice editor={editor} />
          {children}
          <LinkedNotes editor={editor} />
        </div>
        <fieldset
          disabled={!allowed}
          aria-label="Properties"
          className="min-w-0 self-start rounded-lg bg-well py-2 ps-4 pe-2 @2xl:row-span-2"
        >
          {properties}
        </fieldset>
        <CardTimeline card={card} />
      </div>
    </article>
  );
}

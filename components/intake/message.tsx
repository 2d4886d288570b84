import { CalendarDays, type LucideIcon, Mail, Mic, PenLine, Users } from "lucide-react";
import { useState } from "react";
import type { MessageRow } from "@/lib/contracts/views/messages";
import { dayInTimeZone } from "@/lib/domain/agenda/time";
import type { IntakeChannel } from "@/lib/domain/intake/item";
import { useApiQuery } from "../data/queries";
import { useSettings } from "../data/session";
import { INTAKE_CHANNEL_LABELS } from "../labels/intake";
import { DisclosureSummary } from "../ui/disclosure";
import { LoadingOrError, ListRow, RowList, PageSection, EmptyList } from "../ui/page";
import { RelativeDay } from "../ui/time";
import { NoteChip } from "../vault/note-chip";

const CHANNEL_ICONS: Record<IntakeChannel, LucideIcon> = {
  voice: Mic,
  mail: Mail,
  calendar: CalendarDays,
  meeting: Users,
  capture: PenLine,
};

export function MessageOrigin({ message: { channel, from, occurredAt } }: { message: MessageRow }) {
  const Icon = CHANNEL_ICONS[channel];
  const { timeZone } = useSettings();
  return (
    <span className="wrap-anywhere text-muted">
      <Icon className="me-1.5 inline size-3.5 align-[-0.15em]" />
      {INTAKE_CHANNEL_LABELS[channel]}
      {from && (
        <>
          {" "}
          from <bdi title={from}>{from.replace(/^"?([^"<]+?)"? *<.*/, "$1")}</bdi>
        </>
      )}
      , <RelativeDay day={dayInTimeZone(timeZone, occurredAt)} />
    </span>
  );
}

/**
 * Shows a message's body as plain text. The text was written by an outsider, so it is never rendered as
 * Markdown.
 */
export function MessageText({ id }: { id: string }) {
  const { data, error } = useApiQuery("getMessage", { id });
  if (!data) return <LoadingOrError error={error} />;
  if (!data.text)
    return data.text === null && <EmptyList>Its source note is no longer in the vault.</EmptyList>;
  return (
    <div
      role="group"
      aria-label="What it says"
      tabIndex={0}
      dir="auto"
      className="max-h-72 overflow-y-auto rounded-lg bg-well px-4 py-3 leading-6 wrap-anywhere whitespace-pre-wrap"
    >
      {data.text}
    </div>
  );
}

export function MessagesSection({ messages }: { messages: MessageRow[] }) {
  if (messages.length === 0) return null;
  return (
    <PageSection title="Messages">
      <RowList>
        {messages.map((message) => (
          <MessageListItem key={message.id} message={message} />
        ))}
      </RowList>
    </PageSection>
  );
}

function MessageListItem({ message }: { message: MessageRow }) {
  const [open, setOpen] = useState(false);
  return (
    <ListRow>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <DisclosureSummary className="flex-wrap">
          <bdi className="min-w-0 flex-1 basis-40 font-medium">{message.title}</bdi>
          <span className="text-xs">
            <MessageOrigin message={message} />
          </span>
        </DisclosureSummary>
        {open && (
          <div className="mt-2 space-y-2">
            <MessageText id={message.id} />
            {message.sourceNote && <NoteChip note={{ path: message.sourceNote }} />}
          </div>
        )}
      </details>
    </ListRow>
  );
}

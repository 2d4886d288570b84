import { CalendarDays, type LucideIcon, Mail, Mic, PenLine, Users } from "lucide-react";
import { useState } from "react";
import type { MessageRow } from "@/lib/contracts/views/messages";
import { dayIn } from "@/lib/domain/agenda/time";
import type { IntakeChannel } from "@/lib/domain/routing/item";
import { useDesk } from "../data/desk";
import { useRead } from "../data/queries";
import { Summary } from "../ui/disclosure";
import { Pending, Row, Rows, Section, Vacant } from "../ui/page";
import { OnDay } from "../ui/time";
import { NoteChip } from "../vault/note-chip";
import { CHANNEL } from "../words/intake";

const ICON: Record<IntakeChannel, LucideIcon> = {
  voice: Mic,
  mail: Mail,
  calendar: CalendarDays,
  meeting: Users,
  capture: PenLine,
};

/** How it came, from whom, and on what day. */
export function Provenance({ message: { channel, from, occurredAt } }: { message: MessageRow }) {
  const Icon = ICON[channel];
  const { timeZone } = useDesk().settings;
  return (
    <span className="wrap-anywhere text-muted">
      <Icon className="me-1.5 inline size-3.5 align-[-0.15em]" />
      {CHANNEL[channel]}
      {from && (
        <>
          {" "}
          from <bdi title={from}>{from.replace(/^"?([^"<]+?)"? *<.*/, "$1")}</bdi>
        </>
      )}
      , <OnDay day={dayIn(timeZone, occurredAt)} />
    </span>
  );
}

/** Somebody else's words, so never rendered as Markdown. */
export function MessageText({ id }: { id: string }) {
  const { data, error } = useRead("getMessage", { id });
  if (!data) return <Pending error={error} />;
  if (!data.text) return data.text === null && <Vacant>Its source note is no longer in the vault.</Vacant>;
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

export function Messages({ messages }: { messages: MessageRow[] }) {
  if (messages.length === 0) return null;
  return (
    <Section title="Messages">
      <Rows>
        {messages.map((message) => (
          <MessageLine key={message.id} message={message} />
        ))}
      </Rows>
    </Section>
  );
}

function MessageLine({ message }: { message: MessageRow }) {
  const [open, setOpen] = useState(false);
  return (
    <Row>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <Summary className="flex-wrap">
          <bdi className="min-w-0 flex-1 basis-40 font-medium">{message.title}</bdi>
          <span className="text-xs">
            <Provenance message={message} />
          </span>
        </Summary>
        {open && (
          <div className="mt-2 space-y-2">
            <MessageText id={message.id} />
            {message.sourceNote && <NoteChip note={{ path: message.sourceNote }} />}
          </div>
        )}
      </details>
    </Row>
  );
}

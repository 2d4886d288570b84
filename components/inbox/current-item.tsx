import { useState } from "react";
import type { InboxItemView } from "@/lib/contracts/views/intake";
import { useOpenCases } from "../card/open-cases";
import { useCan } from "../data/session";
import { useKeyboardShortcuts } from "../data/use-keyboard-shortcuts";
import { DateField } from "../dates/date-field";
import { MessageText, MessageOrigin } from "../intake/message";
import { cardOptions } from "../labels/labels";
import { Markdown } from "../markdown/markdown";
import { clickButtonByShortcut } from "../misclick-guard/use-misclick-guard";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { SelectField, TextField, DomainField } from "../ui/fields";
import { RelativeDay, TimeAgo } from "../ui/time";
import { useFileInboxItem } from "./use-filing";

interface Props {
  item: InboxItemView;
  place: string;
  onNext: (() => void) | undefined;
}

const FILING_ACTIONS = [
  { key: "t", as: "task", label: "To-do" },
  { key: "o", as: "case", label: "Case" },
  { key: "i", as: "idea", label: "Idea" },
  { key: "n", as: "note", label: "Note" },
  { key: "e", as: "archived", label: "Archive" },
] as const;

export function CurrentInboxItem({ item, place, onNext }: Props) {
  const mayFile = useCan("fileInboxItem");
  const file = useFileInboxItem(item);
  const cases = useOpenCases();
  const [title, setTitle] = useState(item.title);
  const [domain, setDomain] = useState(item.domain);
  const [caseId, setCaseId] = useState("");
  const [dueOn, setDueOn] = useState(item.dueOn ?? "");
  const { message, question } = item;

  const answers = (question?.choices ?? []).slice(0, 9).map(({ label, ...answer }, index) => ({
    key: String(index + 1),
    label,
    run: () => file({ as: "answered", ...answer }),
  }));
  const ways = FILING_ACTIONS.map(({ key, as, label }) => ({
    key,
    label,
    run: () => {
      onNext?.();
      const day = dueOn === (item.dueOn ?? "") ? undefined : dueOn || null;
      return file({ as, title: title.trim() || item.title, domain, caseId: caseId || undefined, dueOn: day });
    },
  }));
  const offered = mayFile ? [...answers, ...ways] : [];
  useKeyboardShortcuts({
    ...Object.fromEntries(offered.map(({ key }) => [key, () => clickButtonByShortcut(key)])),
    s: onNext,
  });
  const buttons = (commands: typeof offered) =>
    commands.map(({ key, label, run }) => (
      <Button key={key} shortcut={key} className="max-w-full" onClick={() => void run()}>
        <bdi className="truncate">{label}</bdi>
      </Button>
    ));

  return (
    <section
      data-decides={`${item.id} ${item.version}`}
      aria-label="Item to file"
      className="space-y-4 rounded-xl border p-4 shadow-xs md:p-5"
    >
      <header className="space-y-1">
        <p className="flex justify-between gap-4">
          {message ? <MessageOrigin message={message} /> : <TimeAgo at={item.createdAt} />}
          <span className="shrink-0 text-muted tabular-nums">{place}</span>
        </p>
        <h2 dir="auto" aria-live="polite" className="text-base font-semibold wrap-anywhere">
          {item.title}
        </h2>
      </header>
      {message && <MessageText id={message.id} />}
      {item.summary && <Markdown text={item.summary} />}
      {question && (
        <Callout tone="accent">
          <p className="font-medium">{question.text}</p>
          {mayFile && answers.length > 0 && <div className="flex flex-wrap gap-2">{buttons(answers)}</div>}
        </Callout>
      )}
      {mayFile && (
        <>
          {dueOn && (
            <p className="text-muted">
              A to-do or a case will be due <RelativeDay day={dueOn} />.
            </p>
          )}
          <Disclosure title="Title, day, domain and case">
            <div className="mt-2 grid gap-4 sm:grid-cols-2">
              <TextField label="Title" name="title" value={title} onValue={setTitle} />
              <DateField label="Due" name="dueOn" defaultValue={item.dueOn} onValue={setDueOn} />
              <DomainField value={domain} onValue={setDomain} />
              <SelectField
                label="Case for a to-do"
                name="caseId"
                blank={message?.caseId ? "The case that it is in" : "None"}
                of={cardOptions(cases)}
                value={caseId}
                onValue={setCaseId}
              />
            </div>
          </Disclosure>
          <div className="flex flex-wrap gap-2">
            {buttons(ways)}
            {onNext && (
              <Button data-repeats look="quiet" shortcut="s" className="ms-auto" onClick={onNext}>
                Skip
              </Button>
            )}
          </div>
        </>
      )}
    </section>
  );
}

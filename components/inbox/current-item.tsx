import { useState } from "react";
import type { InboxItemView } from "@/lib/contracts/views/intake";
import { useOpenCases } from "../card/open-cases";
import { useDesk, useMay } from "../data/desk";
import { useKeys } from "../data/use-keys";
import { MessageText, Provenance } from "../intake/message";
import { Markdown } from "../markdown/markdown";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Summary } from "../ui/disclosure";
import { SelectField, TextField } from "../ui/fields";
import { Ago } from "../ui/time";
import { cardChoices, domainChoices } from "../words/intake";
import { useFiling } from "./use-filing";

interface Props {
  item: InboxItemView;
  place: string;
  onNext: (() => void) | undefined;
}

const WAYS = [
  { key: "t", as: "task", label: "To-do" },
  { key: "o", as: "case", label: "Case" },
  { key: "i", as: "idea", label: "Idea" },
  { key: "n", as: "note", label: "Note" },
  { key: "e", as: "archived", label: "Archive" },
] as const;

export function CurrentItem({ item, place, onNext }: Props) {
  const { domains } = useDesk().settings;
  const mayFile = useMay("fileInboxItem");
  const file = useFiling(item);
  const cases = useOpenCases();
  const [title, setTitle] = useState(item.title);
  const [domain, setDomain] = useState(item.domain);
  const [caseId, setCaseId] = useState("");
  const { message, question } = item;

  const answers = (question?.choices ?? []).slice(0, 9).map(({ label, ...answer }, index) => ({
    key: String(index + 1),
    label,
    run: () => file({ as: "answered", ...answer }),
  }));
  const ways = WAYS.map(({ key, as, label }) => ({
    key,
    label,
    run: () => {
      onNext?.();
      return file({ as, title: title.trim() || item.title, domain, caseId: caseId || undefined });
    },
  }));
  const offered = mayFile ? [...answers, ...ways] : [];
  useKeys({ ...Object.fromEntries(offered.map(({ key, run }) => [key, run])), s: onNext });
  const buttons = (commands: typeof offered) =>
    commands.map(({ key, label, run }) => (
      <Button key={key} shortcut={key} className="max-w-full" onClick={() => void run()}>
        <bdi className="truncate">{label}</bdi>
      </Button>
    ));

  return (
    <section aria-label="Item to file" className="space-y-4 rounded-xl border p-4 shadow-xs md:p-5">
      <header className="space-y-1">
        <p className="flex justify-between gap-4">
          {message ? <Provenance message={message} /> : <Ago at={item.createdAt} />}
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
          <details>
            <Summary className="w-fit py-1 text-muted">Title, domain and case</Summary>
            <div className="mt-2 grid gap-4 sm:grid-cols-2">
              <TextField
                label="Title"
                name="title"
                className="sm:col-span-2"
                value={title}
                onChange={({ target }) => setTitle(target.value)}
              />
              <SelectField
                label="Domain"
                name="domain"
                of={domainChoices(domains)}
                value={domain}
                onChange={({ target }) => setDomain(target.value)}
              />
              <SelectField
                label="Case for a to-do"
                name="caseId"
                of={[["", "None"], ...cardChoices(cases)]}
                value={caseId}
                onChange={({ target }) => setCaseId(target.value)}
              />
            </div>
          </details>
          <div className="flex flex-wrap gap-2">
            {buttons(ways)}
            {onNext && (
              <Button look="quiet" shortcut="s" className="ms-auto" onClick={onNext}>
                Skip
              </Button>
            )}
          </div>
        </>
      )}
    </section>
  );
}

import { useState } from "react";
import { EXPORT_FORMS, type SetUpCheck } from "@/lib/domain/keeping/state";
import { counted, sayBytes, shellWord } from "@/lib/domain/text";
import { keysOf } from "@/lib/domain/values";
import { useAct } from "../data/act";
import { useDesk, useToday } from "../data/desk";
import { useRead } from "../data/queries";
import { Badge, Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Copyable } from "../ui/copyable";
import { Dialog } from "../ui/dialog";
import { Summary } from "../ui/disclosure";
import { SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { Fact, Facts, Pending, Row, Rows, Section } from "../ui/page";
import { SlowButton } from "../ui/slow-button";
import { Ago } from "../ui/time";
import type { Toned } from "../words/labels";

const CHECK: Record<SetUpCheck["state"], Toned> = {
  ok: ["Fine", "good"],
  warn: ["Look at it", "warn"],
  fail: ["Wrong", "bad"],
};

export function Backups() {
  const act = useAct();
  const { settings } = useDesk();
  const { data, error } = useRead("listBackups", {});
  const [exporting, setExporting] = useState(false);
  const [checks, setChecks] = useState<SetUpCheck[]>();
  if (!data) return <Pending error={error} />;
  const { folder, items, total, problem, drill } = data;
  const [newest] = items;
  const examine = async () => {
    const report = await act("runDoctor", {});
    if (report.ok) setChecks(report.value.checks);
  };
  return (
    <Section id="backups" title="Backups">
      <div className="space-y-4 rounded-lg border p-4">
        {problem && (
          <Callout tone="bad">
            <p>{problem}</p>
          </Callout>
        )}
        <Facts>
          <Fact name="Last backup">
            {newest ? (
              <>
                <Ago at={newest.at} />, {sayBytes(newest.bytes)}. {counted(total, "backup")} kept
              </>
            ) : (
              "None yet. One is taken each day"
            )}
          </Fact>
          <Fact name="Restore drill">
            {drill ? (
              <>
                <Ago at={drill.at} />:{" "}
                <span className={drill.problem ? "text-bad" : undefined}>
                  {drill.problem ?? "it came back whole"}
                </span>
              </>
            ) : (
              "None yet. One is done each month"
            )}
          </Fact>
        </Facts>
        <div className="flex flex-wrap gap-2">
          <SlowButton doing="Backing up…" run={() => act("takeBackup", {}, { done: "Backed up" })}>
            Back up now
          </SlowButton>
          <SlowButton doing="Checking…" run={examine}>
            Check the set-up
          </SlowButton>
          <Button onClick={() => setExporting(true)}>Export…</Button>
        </div>
        <Form
          submit={(typed) =>
            act(
              "updateSettings",
              { backupFolder: typed.optional("backupFolder") ?? null },
              { quiet: true, done: "Settings saved" },
            )
          }
        >
          <TextField
            label="Folder for backups"
            name="backupFolder"
            placeholder={folder}
            help="Best on another disk, and used for nothing else. Empty is Docket’s home folder."
            defaultValue={settings.backupFolder ?? ""}
          />
          <Actions>
            <Submit look="plain">Save</Submit>
          </Actions>
        </Form>
        {newest && (
          <details>
            <Summary className="w-fit py-1 text-muted">How to go back to one</Summary>
            <p className="my-2">
              Stop Docket, and run this. The present ledger is set aside, and not overwritten.
            </p>
            <Copyable
              label="The command that restores the newest backup"
              text={`docket restore ${shellWord(newest.path)}`}
            />
          </details>
        )}
      </div>
      {exporting && <ExportDialog onClose={() => setExporting(false)} />}
      {checks && (
        <Dialog wide title="The set-up" onClose={() => setChecks(undefined)}>
          <Rows>
            {checks.map(({ name, state, detail, fix }) => (
              <Row key={name} actions={<Badge of={CHECK[state]} />}>
                <p className="font-medium">{name}</p>
                <p className="text-muted">{detail}</p>
                {fix && <p>{fix}</p>}
              </Row>
            ))}
          </Rows>
        </Dialog>
      )}
    </Section>
  );
}

const FORMS: Record<(typeof EXPORT_FORMS)[number], [words: string, ending: string]> = {
  full: ["Everything, to restore elsewhere", ".jsonl"],
  markdown: ["A note for each case and task", ""],
  csv: ["A spreadsheet", ".csv"],
  redacted: ["Redacted, without sensitive work", "-redacted.jsonl"],
};

function ExportDialog({ onClose }: { onClose: () => void }) {
  const act = useAct();
  const today = useToday();
  const [form, setForm] = useState<keyof typeof FORMS>("full");
  const [typed, setTyped] = useState<string>();
  const path = typed ?? `~/Downloads/docket-${today}${FORMS[form][1]}`;
  return (
    <Dialog title="Export" about="It is written on the computer that Docket runs on." onClose={onClose}>
      <Form
        submit={() => act("exportLedger", { path, form }, { quiet: true, done: `Exported to ${path}` })}
        onDone={onClose}
      >
        <SelectField
          label="What"
          name="form"
          of={keysOf(FORMS).map((key): [string, string] => [key, FORMS[key][0]])}
          value={form}
          onChange={({ target }) => setForm(target.value as typeof form)}
        />
        <TextField label="Where" name="path" value={path} onChange={({ target }) => setTyped(target.value)} />
        <Actions>
          <Submit>Export</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

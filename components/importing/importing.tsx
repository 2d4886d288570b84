import { useState } from "react";
import type { ImportReport } from "@/lib/contracts/views/imports";
import type { Refused } from "@/lib/domain/decision";
import { DATE_ORDERS } from "@/lib/domain/importing/dates";
import { IMPORT_KINDS, type ImportKind } from "@/lib/domain/importing/record";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { lineList, SelectField, TextArea, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Section } from "../ui/page";
import { domainChoices } from "../words/intake";
import { ImportDialog } from "./import-dialog";
import type { Asked } from "./use-import";

const KINDS: Record<ImportKind, { words: string; example: string; help: string }> = {
  vault: { words: "Checkboxes in notes", example: "~/Notes", help: "A vault, a folder in it, or one note." },
  backlog: {
    words: "Backlog.md",
    example: "~/code/shop/backlog",
    help: "The project, or its backlog folder.",
  },
  beads: {
    words: "beads",
    example: "~/code/shop/.beads/issues.jsonl",
    help: "The project, or its issues.jsonl.",
  },
  hermes: { words: "Hermes", example: "~/.hermes", help: "Hermes’ folder, or one board’s kanban.db." },
  csv: {
    words: "CSV: a sheet, Todoist or Linear",
    example: "~/Downloads/tasks.csv",
    help: "A file with a column of titles.",
  },
};

export function Importing() {
  const act = useAct();
  const { domains, vaultPath } = useDesk().settings;
  const [kind, setKind] = useState<ImportKind>("vault");
  const [shown, setShown] = useState<{ asked: Asked; report: ImportReport }>();

  const preview = async (typed: Typed) => {
    const asked: Asked = {
      kind,
      path: typed.text("path"),
      domain: typed.optional("domain"),
      folders: kind === "vault" ? lineList(typed.text("folders")) : undefined,
      titleColumn: typed.optional("titleColumn"),
      dateOrder: DATE_ORDERS.find((order) => order === typed.text("dateOrder")),
    };
    const result = await act("previewImport", asked, { quiet: true });
    if (!result.ok) return withAdvice(result);
    setShown({ asked, report: result.value });
    return result;
  };

  return (
    <Section id="importing" title="Bring work in">
      <Form submit={preview} className="space-y-4 rounded-lg border p-4">
        <p className="text-muted">
          You see what would be added before anything is. The source, on the computer that Docket runs on, is
          only read.
        </p>
        <div className="grid gap-4 sm:grid-cols-2">
          <SelectField
            label="From"
            name="kind"
            of={IMPORT_KINDS.map((key): [string, string] => [key, KINDS[key].words])}
            value={kind}
            onChange={({ target }) => setKind(target.value as ImportKind)}
          />
          <SelectField label="Into the domain" name="domain" of={domainChoices(domains)} />
        </div>
        <TextField
          key={kind}
          label="File or folder"
          name="path"
          placeholder={KINDS[kind].example}
          help={KINDS[kind].help}
          defaultValue={kind === "vault" ? (vaultPath ?? "") : ""}
        />
        {kind === "vault" && (
          <TextArea
            compact
            label="Only these folders"
            name="folders"
            help="One on each line. Empty is all of them."
          />
        )}
        {kind === "csv" && (
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField
              label="Column of titles"
              name="titleColumn"
              help="Its heading, if Docket does not find it."
            />
            <SelectField
              label="Day or month first"
              name="dateOrder"
              help="For dates such as 03/04/2027."
              of={{ "": "Ask if it is unclear", dmy: "The day comes first", mdy: "The month comes first" }}
            />
          </div>
        )}
        <Actions>
          <Submit look="plain">Preview</Submit>
        </Actions>
      </Form>
      {shown && <ImportDialog {...shown} onClose={() => setShown(undefined)} />}
    </Section>
  );
}

/** A form shows no hints, since most name fields of the API. Those about the source are written for people. */
function withAdvice({ refusal }: Refused): Refused {
  const advice: Record<string, string> = {
    path: refusal.hint.includes('"path"') ? "" : refusal.hint,
    titleColumn: "Which holds the titles?",
    dateOrder: "Which comes first?",
  };
  const errors = refusal.errors?.map(({ path, message }) => ({
    path,
    message: `${message} ${advice[path] ?? ""}`.trim(),
  }));
  return { ok: false, refusal: { ...refusal, errors } };
}

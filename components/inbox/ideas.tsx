import { useState } from "react";
import type { InboxItemView } from "@/lib/contracts/views/intake";
import { IDEA_STAGES } from "@/lib/domain/routing/message";
import { useAct } from "../data/act";
import { useDesk, useDomain, useMay } from "../data/desk";
import type { List } from "../data/queries";
import { Provenance } from "../intake/message";
import { Markdown } from "../markdown/markdown";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { SelectField, TextArea, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Menu, type MenuItem } from "../ui/menu";
import { ListEnd, Row, Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { NoteChip } from "../vault/note-chip";
import { domainChoices } from "../words/intake";
import { inWords } from "../words/labels";
import { useFiling } from "./use-filing";

export function Ideas({ list }: { list: List<InboxItemView> }) {
  const act = useAct();
  const domain = useDomain();
  return (
    <Section title="Ideas">
      {useMay("addIdea") && (
        <Form
          resets
          className="flex flex-wrap items-start gap-2"
          submit={(typed) => act("addIdea", { title: typed.text("title"), domain }, { quiet: true })}
        >
          <TextField hideLabel label="New idea" name="title" placeholder="Add an idea" className="flex-1" />
          <Submit look="plain">Add</Submit>
        </Form>
      )}
      <KeptRows items={list.items} />
      <ListEnd list={list} empty="An idea commits you to nothing. It becomes work only when you say so." />
    </Section>
  );
}

export function KeptRows({ items }: { items: InboxItemView[] }) {
  return (
    <Rows>
      {items.map((item) => (
        <Kept key={item.id} item={item} />
      ))}
    </Rows>
  );
}

function Kept({ item }: { item: InboxItemView }) {
  const file = useFiling(item);
  const [editing, setEditing] = useState(false);
  const isIdea = item.stage !== "archived";
  const more: MenuItem[] = [
    ["Make it a case", () => void file({ as: "case" })],
    ["Make it a note", () => void file({ as: "note" })],
    ["Edit…", () => setEditing(true)],
    isIdea
      ? ["Archive", () => void file({ as: "archived" })]
      : ["Keep as an idea", () => void file({ as: "idea" })],
  ];
  return (
    <Row
      actions={
        useMay("fileInboxItem") && (
          <>
            <Button onClick={() => void file({ as: "task" })}>Make it a to-do</Button>
            <Menu label={`More for ${item.title}`} items={more} />
          </>
        )
      }
    >
      <p>
        <bdi className="me-1 font-medium">{item.title}</bdi>{" "}
        {isIdea && item.stage !== "captured" && <Badge of={[inWords(item.stage), "plain"]} />}
      </p>
      {item.summary && <Markdown text={item.summary} />}
      <p className="flex flex-wrap items-center gap-2 text-xs text-muted">
        {item.message ? <Provenance message={item.message} /> : <Ago at={item.createdAt} />}
        {item.noteRefs.map((note) => (
          <NoteChip key={note.path} note={note} />
        ))}
      </p>
      {editing && <IdeaDialog item={item} onClose={() => setEditing(false)} />}
    </Row>
  );
}

const STAGES = [...IDEA_STAGES, "archived"] as const;

function IdeaDialog({ item, onClose }: { item: InboxItemView; onClose: () => void }) {
  const act = useAct();
  const { domains } = useDesk().settings;
  const [expectedVersion] = useState(item.version);
  const save = (typed: Typed) =>
    act(
      "updateInboxItem",
      {
        id: item.id,
        expectedVersion,
        title: typed.text("title"),
        summary: typed.text("summary"),
        domain: typed.text("domain"),
        stage: STAGES.find((stage) => stage === typed.text("stage")),
      },
      { quiet: true, done: "Saved" },
    );
  return (
    <Dialog title="Edit the idea" onClose={onClose}>
      <Form submit={save} onDone={onClose}>
        <TextField label="Title" name="title" defaultValue={item.title} />
        <TextArea label="Summary" name="summary" defaultValue={item.summary} />
        <div className="grid grid-cols-2 gap-4">
          <SelectField
            label="Stage"
            name="stage"
            of={STAGES.map((stage): [string, string] => [stage, inWords(stage)])}
            defaultValue={item.stage}
          />
          <SelectField label="Domain" name="domain" of={domainChoices(domains)} defaultValue={item.domain} />
        </div>
        <Actions>
          <Submit>Save</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

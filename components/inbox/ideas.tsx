import { useState } from "react";
import type { InboxItemView } from "@/lib/contracts/views/intake";
import { IDEA_STAGES } from "@/lib/domain/intake/message";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession, useSelectedDomain, useHasPermission } from "../data/session";
import type { PagedList } from "../data/queries";
import { MessageOrigin } from "../intake/message";
import { Markdown } from "../markdown/markdown";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { SelectField, TextArea, TextField } from "../ui/fields";
import { FormButtonRow, Discard, Form, SubmitButton, type FormValues } from "../ui/form";
import { OverflowMenu, type MenuItem } from "../ui/menu";
import { PagedListFooter, ListRow, RowList, PageSection } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { NoteChip } from "../vault/note-chip";
import { namesToSelectOptions } from "../labels/intake";
import { humaniseName } from "../labels/labels";
import { useFileInboxItem } from "./use-filing";

export function IdeasSection({ list }: { list: PagedList<InboxItemView> }) {
  const act = useApiMutation();
  const domain = useSelectedDomain();
  return (
    <PageSection title="Ideas">
      {useHasPermission("addIdea") && (
        <Form
          resetOnSuccess
          className="flex flex-wrap items-start gap-2"
          submit={(typed) => act("addIdea", { title: typed.text("title"), domain }, { quiet: true })}
        >
          <TextField hideLabel label="New idea" name="title" placeholder="Add an idea" className="flex-1" />
          <SubmitButton look="plain">Add</SubmitButton>
        </Form>
      )}
      <InboxItemRows items={list.items} />
      <PagedListFooter
        list={list}
        empty="An idea commits you to nothing. It becomes work only when you say so."
      />
    </PageSection>
  );
}

export function InboxItemRows({ items }: { items: InboxItemView[] }) {
  return (
    <RowList>
      {items.map((item) => (
        <InboxItemRow key={item.id} item={item} />
      ))}
    </RowList>
  );
}

function InboxItemRow({ item }: { item: InboxItemView }) {
  const file = useFileInboxItem(item);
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
    <ListRow
      actions={
        useHasPermission("fileInboxItem") && (
          <>
            <Button onClick={() => void file({ as: "task" })}>Make it a to-do</Button>
            <OverflowMenu label={`More for ${item.title}`} items={more} />
          </>
        )
      }
    >
      <p>
        <bdi className="me-1 font-medium">{item.title}</bdi>{" "}
        {isIdea && item.stage !== "captured" && <Badge of={[humaniseName(item.stage), "plain"]} />}
      </p>
      {item.summary && <Markdown text={item.summary} />}
      <p className="flex flex-wrap items-center gap-2 text-xs text-muted">
        {item.message ? <MessageOrigin message={item.message} /> : <TimeAgo at={item.createdAt} />}
        {item.noteRefs.map((note) => (
          <NoteChip key={note.path} note={note} />
        ))}
      </p>
      {editing && <IdeaDialog item={item} onClose={() => setEditing(false)} />}
    </ListRow>
  );
}

const EDITABLE_STAGES = [...IDEA_STAGES, "archived"] as const;

function IdeaDialog({ item, onClose }: { item: InboxItemView; onClose: () => void }) {
  const act = useApiMutation();
  const { domains } = useSession().settings;
  const [expectedVersion] = useState(item.version);
  const save = (typed: FormValues) =>
    act(
      "updateInboxItem",
      {
        id: item.id,
        expectedVersion,
        title: typed.text("title"),
        summary: typed.text("summary"),
        domain: typed.text("domain"),
        stage: EDITABLE_STAGES.find((stage) => stage === typed.text("stage")),
      },
      { quiet: true, done: "Saved" },
    );
  return (
    <Dialog title="Edit the idea" onClose={onClose}>
      <Form draft={`idea ${item.id}`} submit={save} onDone={onClose}>
        <TextField label="Title" name="title" defaultValue={item.title} />
        <TextArea label="Summary" name="summary" defaultValue={item.summary} />
        <div className="grid grid-cols-2 gap-4">
          <SelectField
            label="Stage"
            name="stage"
            of={EDITABLE_STAGES.map((stage): [string, string] => [stage, humaniseName(stage)])}
            defaultValue={item.stage}
          />
          <SelectField
            label="Domain"
            name="domain"
            of={namesToSelectOptions(domains)}
            defaultValue={item.domain}
          />
        </div>
        <FormButtonRow>
          <Discard onDone={onClose} />
          <SubmitButton>Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}

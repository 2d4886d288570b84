import { useState } from "react";
import type { ErasureView } from "@/lib/contracts/views/authority";
import { counted } from "@/lib/domain/text";
import { useAct } from "../data/act";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { TextArea, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Row, Rows, Section } from "../ui/page";

export function Erasure() {
  const [open, setOpen] = useState(false);
  return (
    <Section title="Secrets">
      <Rows>
        <Row actions={<Button onClick={() => setOpen(true)}>Erase a secret…</Button>}>
          <p className="text-muted">
            If a password or a key has got into a card, take it out of the history too.
          </p>
        </Row>
      </Rows>
      {/* In a dialog, since a form that is sent before the page's scripts run puts its fields in the address. */}
      {open && <EraseDialog onClose={() => setOpen(false)} />}
    </Section>
  );
}

function EraseDialog({ onClose }: { onClose: () => void }) {
  const act = useAct();
  const [text, setText] = useState("");
  const [answer, setAnswer] = useState<ErasureView & { text: string }>();
  // Only the very text that was looked for can be erased.
  const found = answer?.text === text ? answer : undefined;
  const erasable = found !== undefined && found.records + found.files > 0;

  const send = async (typed: Typed) => {
    const preview = typed.text("step") !== "erase";
    const input = { text: text.trim(), reason: typed.optional("reason"), preview };
    const result = await act("eraseText", input, { quiet: true });
    if (result.ok) setAnswer({ ...result.value, text });
    return result;
  };

  if (answer?.erased) {
    return (
      <Dialog title="The secret is erased" onClose={onClose}>
        <div className="space-y-4">
          <p>It is gone from {sayPlaces(answer)}. Somebody may have read it first, so change it as well.</p>
          <Remaining places={answer.remaining} />
          <Actions>
            <Button autoFocus look="primary" onClick={onClose}>
              Done
            </Button>
          </Actions>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title="Erase a secret" about="You see where it is before anything is erased." onClose={onClose}>
      <Form submit={send}>
        {/* Enter presses the first submit button, which must only look. */}
        <button type="submit" hidden />
        <TextArea
          compact
          label="The exact text"
          name="text"
          autoComplete="off"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <div role="status" className="space-y-4 empty:hidden">
          {found && (erasable ? <Found {...found} /> : <p>Docket has not stored that text.</p>)}
          {found && <Remaining places={found.remaining} />}
        </div>
        {erasable && <TextField label="Why (optional)" name="reason" />}
        <Actions>
          {erasable ? (
            <Submit key="erase" look="danger" name="step" value="erase">
              Erase for good
            </Submit>
          ) : (
            <Submit key="find">Find it</Submit>
          )}
        </Actions>
      </Form>
    </Dialog>
  );
}

function sayPlaces({ records, files }: ErasureView): string {
  return counted(records, "record") + (files > 0 ? ` and ${counted(files, "stored file")}` : "");
}

function Found(found: ErasureView) {
  return (
    <div className="space-y-2">
      <p>
        It is in {sayPlaces(found)}. A mark will take its place
        {found.files > 0 && ", and the files will be deleted"}.
      </p>
      <Rows>
        {found.cards.map(({ id, ref, title }) => (
          <li key={id} className="flex items-baseline gap-2 px-3 py-1.5">
            <span className="min-w-8 shrink-0 text-xs text-muted">{ref}</span>
            <bdi className="min-w-0 wrap-anywhere">{title}</bdi>
          </li>
        ))}
      </Rows>
    </div>
  );
}

function Remaining({ places }: { places: string[] }) {
  if (places.length === 0) return null;
  return (
    <Callout tone="warn">
      <p className="font-medium">What Docket does not erase</p>
      <ul className="list-disc space-y-1 ps-5">
        {places.map((place) => (
          <li key={place}>{place}</li>
        ))}
      </ul>
    </Callout>
  );
}

import { Plus } from "lucide-react";
import { useState } from "react";
import { type Policy, TODO_POLICY } from "@/lib/domain/work/policy";
import { policyFrom } from "@/lib/domain/work/templates";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { useList } from "../data/queries";
import { PolicyFields, tidied } from "../policy/policy-fields";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { ListEnd, Row, Rows, Section } from "../ui/page";
import { inWords } from "../words/labels";

interface Draft {
  name: string;
  policy: Policy;
}

const BLANK: Draft = {
  name: "",
  policy: { ...TODO_POLICY, executionMode: "agent_prepare", reviewGate: "human" },
};

export function Templates() {
  const act = useAct();
  const { ownEffects } = useDesk().settings;
  const templates = useList("listTemplates", {});
  const [draft, setDraft] = useState<Draft>();
  return (
    <Section
      title="Templates"
      action={
        <Button look="quiet" icon={Plus} onClick={() => setDraft(BLANK)}>
          New template
        </Button>
      }
    >
      <Rows>
        {templates.items.map((template) => {
          const { name, builtIn } = template;
          const edit = () =>
            setDraft({ name: builtIn ? "" : name, policy: policyFrom(template, "", ownEffects) });
          return (
            <Row
              key={name}
              actions={
                <>
                  {!builtIn && (
                    <Button
                      look="quiet"
                      aria-label={`Remove ${name}`}
                      onClick={() => void act("removeTemplate", { name }, { done: "Template removed" })}
                    >
                      Remove
                    </Button>
                  )}
                  <Button look="quiet" aria-label={`${builtIn ? "Copy" : "Edit"} ${name}`} onClick={edit}>
                    {builtIn ? "Copy" : "Edit"}
                  </Button>
                </>
              }
            >
              <p className="font-medium">{inWords(name)}</p>
              <p className="text-xs text-muted">{template.policy.definitionOfDone.join(" · ")}</p>
            </Row>
          );
        })}
      </Rows>
      <ListEnd list={templates} />
      {draft && <TemplateDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </Section>
  );
}

function TemplateDialog({ draft, onClose }: { draft: Draft; onClose: () => void }) {
  const act = useAct();
  const [edited, setEdited] = useState(draft.policy);
  const { nextAction: _nextAction, riskLevel: _riskLevel, ...policy } = tidied(edited);
  return (
    <Dialog wide title="Template" onClose={onClose}>
      <Form
        onDone={onClose}
        submit={(typed) =>
          act("saveTemplate", { name: typed.text("name"), policy }, { quiet: true, done: "Template saved" })
        }
      >
        <TextField label="Name" name="name" defaultValue={draft.name} />
        <PolicyFields template policy={edited} onChange={setEdited} />
        <Actions>
          <Submit>Save</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

import { Plus } from "lucide-react";
import { useState } from "react";
import { type Policy, TODO_POLICY } from "@/lib/domain/work/policy";
import { policyFromTemplate } from "@/lib/domain/work/templates";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { usePagedList } from "../data/queries";
import { PolicyFields, trimPolicyText } from "../policy/policy-fields";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";
import { PagedListFooter, ListRow, RowList, PageSection } from "../ui/page";
import { useConfirmOverwrite } from "../ui/use-confirm-overwrite";
import { humaniseName } from "../labels/labels";

interface TemplateDraft {
  name: string;
  policy: Policy;
}

const BLANK_TEMPLATE: TemplateDraft = {
  name: "",
  policy: { ...TODO_POLICY, executionMode: "agent_prepare", reviewGate: "human" },
};

export function PolicyTemplatesSection() {
  const act = useApiMutation();
  const { ownEffects } = useSession().settings;
  const templates = usePagedList("listTemplates", {});
  const [draft, setDraft] = useState<TemplateDraft>();
  return (
    <PageSection
      title="Templates"
      action={
        <Button look="quiet" icon={Plus} onClick={() => setDraft(BLANK_TEMPLATE)}>
          New template
        </Button>
      }
    >
      <RowList>
        {templates.items.map((template) => {
          const { name, builtIn } = template;
          const edit = () =>
            setDraft({ name: builtIn ? "" : name, policy: policyFromTemplate(template, "", ownEffects) });
          return (
            <ListRow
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
              <p className="font-medium">{humaniseName(name)}</p>
              <p className="text-xs text-muted">{template.policy.definitionOfDone.join(" · ")}</p>
            </ListRow>
          );
        })}
      </RowList>
      <PagedListFooter list={templates} />
      {draft && <TemplateDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </PageSection>
  );
}

function TemplateDialog({ draft, onClose }: { draft: TemplateDraft; onClose: () => void }) {
  const act = useApiMutation();
  const [edited, setEdited] = useState(draft.policy);
  const { nextAction: _nextAction, riskLevel: _riskLevel, ...policy } = trimPolicyText(edited);
  const [trySaving, question] = useConfirmOverwrite(onClose);
  // Saving a template under its existing name is an edit, so it needs no confirmation to overwrite.
  const save = (name: string) =>
    trySaving((agreed) =>
      act(
        "saveTemplate",
        { name, policy, replace: agreed || name === draft.name },
        { quiet: true, done: "Template saved" },
      ),
    );
  return (
    <Dialog wide title="Template" onClose={onClose}>
      <Form onDone={onClose} submit={(typed) => save(typed.text("name"))}>
        <TextField label="Name" name="name" defaultValue={draft.name} />
        <PolicyFields template policy={edited} onChange={setEdited} />
        <FormButtonRow>
          <SubmitButton>Save</SubmitButton>
        </FormButtonRow>
      </Form>
      {question}
    </Dialog>
  );
}

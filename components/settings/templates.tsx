import { useState } from "react";
import { type Policy, TODO_POLICY } from "@/lib/domain/work/policy";
import { policyFromTemplate } from "@/lib/domain/work/templates";
import { usePagedList } from "../data/queries";
import { useSettings } from "../data/session";
import { useApiMutation, useFormMutation } from "../data/use-api-mutation";
import { humaniseName } from "../labels/labels";
import { PolicyFields, trimPolicyText } from "../policy/policy-fields";
import { Button, AddButton } from "../ui/button";
import { TextField } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { ListRow, PageSection, PagedRows, Hint } from "../ui/page";
import { useConfirmOverwrite } from "../ui/use-confirm-overwrite";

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
  const { ownEffects } = useSettings();
  const templates = usePagedList("listTemplates", {});
  const [draft, setDraft] = useState<TemplateDraft>();
  return (
    <PageSection
      title="Templates"
      action={<AddButton onClick={() => setDraft(BLANK_TEMPLATE)}>New template</AddButton>}
    >
      <PagedRows list={templates}>
        {(template) => {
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
              <Hint>{template.policy.definitionOfDone.join(" · ")}</Hint>
            </ListRow>
          );
        }}
      </PagedRows>
      {draft && <TemplateDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </PageSection>
  );
}

function TemplateDialog({ draft, onClose }: { draft: TemplateDraft; onClose: () => void }) {
  const act = useFormMutation();
  const [edited, setEdited] = useState(draft.policy);
  const { nextAction: _nextAction, riskLevel: _riskLevel, ...policy } = trimPolicyText(edited);
  const [trySaving, question] = useConfirmOverwrite(onClose);
  // Saving a template under its existing name is an edit, so it needs no confirmation to overwrite.
  const save = (name: string) =>
    trySaving((agreed) =>
      act("saveTemplate", { name, policy, replace: agreed || name === draft.name }, "Template saved"),
    );
  return (
    <FormDialog
      wide
      title="Template"
      button="Save"
      submit={(typed) => save(typed.text("name"))}
      onClose={onClose}
    >
      <TextField label="Name" name="name" defaultValue={draft.name} />
      <PolicyFields template policy={edited} onChange={setEdited} />
      {question}
    </FormDialog>
  );
}

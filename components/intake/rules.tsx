import { useState } from "react";
import type { RuleView } from "@/lib/contracts/views/intake";
import { usePagedList } from "../data/queries";
import { useApiMutation } from "../data/use-api-mutation";
import { Badge } from "../ui/badge";
import { Button, AddButton } from "../ui/button";
import { ListFooter, ListRow, RowList, PageSection } from "../ui/page";
import { FilingRuleDialog } from "./rule-dialog";

export function FilingRulesSection() {
  const rules = usePagedList("listRules", {});
  const [adding, setAdding] = useState(false);
  return (
    <PageSection
      title="Filing rules"
      action={<AddButton onClick={() => setAdding(true)}>Add a rule</AddButton>}
    >
      <FilingRuleRows rules={rules.items} />
      <ListFooter
        list={rules}
        empty="Correct the same thing twice and Docket proposes a rule, or add your own."
      />
      {adding && <FilingRuleDialog onClose={() => setAdding(false)} />}
    </PageSection>
  );
}

export function FilingRuleRows({ rules }: { rules: RuleView[] }) {
  return (
    <RowList>
      {rules.map((rule) => (
        <FilingRuleRow key={rule.id} rule={rule} />
      ))}
    </RowList>
  );
}

function FilingRuleRow({ rule }: { rule: RuleView }) {
  const [editing, setEditing] = useState(false);
  const act = useApiMutation();
  const { id, wording } = rule;
  return (
    <ListRow
      actions={
        <>
          <Button look="quiet" onClick={() => setEditing(true)}>
            Edit
          </Button>
          {rule.state === "proposed" ? (
            <ProposedRuleButtons id={id} wording={wording} />
          ) : (
            <Button look="quiet" onClick={() => void act("removeRule", { id }, { done: "Rule removed" })}>
              Remove
            </Button>
          )}
        </>
      }
    >
      <p>
        {wording} {rule.state === "proposed" && <Badge of={["Proposed", "accent"]} />}
      </p>
      {editing && <FilingRuleDialog rule={rule} onClose={() => setEditing(false)} />}
    </ListRow>
  );
}

/**
 * The Confirm and Decline buttons for a proposed rule. Confirming sends the displayed wording, so that only
 * the rule that the user read can take effect.
 */
export function ProposedRuleButtons({ id, wording }: Pick<RuleView, "id" | "wording">) {
  const act = useApiMutation();
  return (
    <>
      <Button look="quiet" onClick={() => void act("removeRule", { id }, { done: "Rule declined" })}>
        Decline
      </Button>
      <Button onClick={() => void act("confirmRule", { id, wording }, { done: "The rule is in effect" })}>
        Confirm
      </Button>
    </>
  );
}

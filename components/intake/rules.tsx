import { Plus } from "lucide-react";
import { useState } from "react";
import type { RuleView } from "@/lib/contracts/views/intake";
import { useAct } from "../data/act";
import { useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ListEnd, Row, Rows, Section } from "../ui/page";
import { RuleDialog } from "./rule-dialog";

export function Rules() {
  const rules = useList("listRules", {});
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Filing rules"
      action={
        <Button look="quiet" icon={Plus} onClick={() => setAdding(true)}>
          Add a rule
        </Button>
      }
    >
      <RuleRows rules={rules.items} />
      <ListEnd
        list={rules}
        empty="Correct the same thing twice and Docket proposes a rule, or add your own."
      />
      {adding && <RuleDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

export function RuleRows({ rules }: { rules: RuleView[] }) {
  return (
    <Rows>
      {rules.map((rule) => (
        <RuleRow key={rule.id} rule={rule} />
      ))}
    </Rows>
  );
}

function RuleRow({ rule }: { rule: RuleView }) {
  const [editing, setEditing] = useState(false);
  const act = useAct();
  const { id, wording } = rule;
  return (
    <Row
      actions={
        <>
          <Button look="quiet" onClick={() => setEditing(true)}>
            Edit
          </Button>
          {rule.state === "proposed" ? (
            <RuleDecision id={id} wording={wording} />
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
      {editing && <RuleDialog rule={rule} onClose={() => setEditing(false)} />}
    </Row>
  );
}

/** The wording goes with the answer, so that what takes effect is what was read. */
export function RuleDecision({ id, wording }: Pick<RuleView, "id" | "wording">) {
  const act = useAct();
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

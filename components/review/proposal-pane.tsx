import { useAct } from "../data/act";
import { useMay } from "../data/desk";
import { useRead } from "../data/queries";
import { MessageText, Provenance } from "../intake/message";
import { Callout } from "../ui/badge";
import { Form, FormProblem, type Typed } from "../ui/form";
import { Pending } from "../ui/page";
import { editedPlan, PlanFields } from "./plan-fields";
import { type Verdict, Verdicts } from "./verdicts";

const DECISIONS: Verdict[] = [
  { value: "decline", label: "Decline", look: "plain", shortcut: "x" },
  { value: "approve", label: "Approve and file", shortcut: "a" },
];

export function ProposalPane({ id, onDecided }: { id: string; onDecided: (itemId: string) => void }) {
  const act = useAct();
  const mayDecide = useMay("decideProposal");
  const { data: message, error } = useRead("getMessage", { id });
  if (!message) return <Pending error={error} />;
  const { plan } = message;

  const decide = (typed: Typed) => {
    const decision = typed.text("decision");
    if (!plan || !decision) return undefined;
    if (decision === "decline")
      return act(
        "decideProposal",
        { id, decision },
        { quiet: true, done: "Declined. Activity can still file it" },
      );
    return act(
      "decideProposal",
      { id, decision: "approve", plan: editedPlan(typed, plan, message.domain) },
      { quiet: true, done: "Filed" },
    );
  };

  return (
    <Form
      ownProblem
      draft={id}
      className="mx-auto w-full max-w-5xl space-y-5 px-4 py-6 md:px-8"
      submit={decide}
      onDone={() => onDecided(id)}
    >
      {/* Enter in a field presses the first submit button, which must not be a decision. */}
      <button type="submit" hidden />
      <header className="space-y-1">
        <Provenance message={message} />
        <h2 dir="auto" className="text-xl font-semibold tracking-tight wrap-anywhere">
          {message.title}
        </h2>
      </header>
      <MessageText id={id} />
      {plan ? (
        <fieldset disabled={!mayDecide} className="min-w-0 space-y-5">
          <PlanFields message={message} plan={plan} />
          <FormProblem />
          <Verdicts of={DECISIONS}>
            <p className="me-auto text-muted">Nothing is written until you approve.</p>
          </Verdicts>
        </fieldset>
      ) : (
        <Callout>This proposal has been decided.</Callout>
      )}
    </Form>
  );
}

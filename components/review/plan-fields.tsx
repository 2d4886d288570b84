import { Plus } from "lucide-react";
import type { Input } from "@/lib/contracts/operations";
import type { MessageView } from "@/lib/contracts/views/intake";
import { PLANNED_LANES } from "@/lib/domain/routing/plan";
import { keysOf, same } from "@/lib/domain/values";
import { noteName } from "@/lib/domain/work/note-ref";
import { useOpenCases } from "../card/open-cases";
import { useDesk } from "../data/desk";
import { PersonField } from "../intake/person-field";
import { Button } from "../ui/button";
import { useDraftState } from "../ui/drafts";
import { Checkbox, SelectField, TextField } from "../ui/fields";
import type { Typed } from "../ui/form";
import { Section, Vacant } from "../ui/page";
import { cardChoices, domainChoices, PLANNED_LANE } from "../words/intake";
import { PRIORITY } from "../words/labels";

type Proposed = NonNullable<MessageView["plan"]>;

const NEW = "new";

/** A plan as a form: what is left ticked is done. */
export function PlanFields({ message: { cards, domain }, plan }: { message: MessageView; plan: Proposed }) {
  const { domains } = useDesk().settings;
  const [where, setWhere] = useDraftState("where", whereOf(plan));
  const [added, setAdded] = useDraftState("added", 0);
  const cases = cardChoices([...cards.filter(({ id }) => id === plan.case?.id), ...useOpenCases()]);
  const titleOfCard = (id: string) => cards.find((card) => card.id === id || card.ref === id)?.title ?? id;
  const tasks: Proposed["tasks"] = [...plan.tasks, ...Array.from({ length: added }, () => ({ title: "" }))];
  const steps = {
    entities: plan.entities.map(({ name, path, reason }) => ({
      words: path ? `Log it in the note of ${name}` : `Make a note for ${name}`,
      reason,
    })),
    complete: plan.complete.map(({ id, reason }) => ({ words: `Tick off “${titleOfCard(id)}”`, reason })),
    release: plan.release.map(({ id, reason }) => ({ words: `Bring back “${titleOfCard(id)}”`, reason })),
    notes: plan.notes.map(({ path, action, text, reason }) => ({
      words: `${action === "now" ? "Replace the Now of" : "Add to the Log of"} ${noteName(path)}: ${text}`,
      reason,
    })),
  };

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          label="Case"
          name="plan.case"
          help={where === whereOf(plan) ? plan.case?.reason : undefined}
          of={[["", "No case"], [NEW, "A new case"], ...cases]}
          value={where}
          onChange={({ target }) => setWhere(target.value)}
        />
        <SelectField
          label="Domain"
          name="plan.domain"
          help={plan.reasons.join(". ")}
          of={domainChoices(domains)}
          defaultValue={domain}
        />
        {where === NEW && (
          <>
            <TextField label="Title of the case" name="plan.case.title" defaultValue={plan.case?.title} />
            <SelectField
              label="Lane"
              name="plan.case.lane"
              of={PLANNED_LANE}
              defaultValue={plan.case?.lane}
            />
          </>
        )}
      </div>
      <Section
        title="To-dos"
        action={
          <Button look="quiet" icon={Plus} onClick={() => setAdded(added + 1)}>
            Add one
          </Button>
        }
      >
        {tasks.map(({ title, dueOn, reason, summary, template }, index) => (
          <div key={index} className="flex flex-wrap items-start gap-2">
            <TextField
              hideLabel
              label={`To-do ${index + 1}`}
              name="task"
              placeholder="Left empty, it is not added"
              help={[template && `A draft for an agent (${template})`, summary, reason]
                .filter(Boolean)
                .join(". ")}
              className="flex-1 basis-56"
              defaultValue={title}
            />
            <TextField
              hideLabel
              type="date"
              label={`To-do ${index + 1} is due`}
              name="due"
              defaultValue={dueOn}
            />
          </div>
        ))}
        {tasks.length === 0 && <Vacant>It adds none.</Vacant>}
      </Section>
      <Section title="Besides its source note">
        {keysOf(steps).flatMap((part) =>
          steps[part].map(({ words, reason }, index) => (
            <Checkbox key={`${part} ${index}`} name={part} value={index} defaultChecked>
              <span className="wrap-anywhere">
                {words} <span className="ms-1 text-xs text-muted">{reason}</span>
              </span>
            </Checkbox>
          )),
        )}
        {plan.idea && <p>Keep the idea “{plan.idea}”</p>}
        {plan.priority && <p>Its priority is {PRIORITY[plan.priority].toLowerCase()}.</p>}
        <div className="sm:max-w-xs">
          <PersonField label="Somebody else whom it concerns" name="person" />
        </div>
      </Section>
    </>
  );
}

function whereOf(plan: Proposed): string {
  return plan.case ? (plan.case.id ?? NEW) : "";
}

/** Nothing if the form is as it was, so that an untouched plan is not counted as corrected. */
export function editedPlan(typed: Typed, plan: Proposed, domain: string): Input<"decideProposal">["plan"] {
  const kept = <T,>(part: string, all: T[]) =>
    all.filter((_, index) => typed.all(part).includes(String(index)));
  const [where, person] = [typed.text("plan.case"), typed.optional("person")];
  const before = whereOf(plan) === where ? plan.case : undefined;
  const lane = PLANNED_LANES.find((known) => known === typed.text("plan.case.lane"));
  const opened = {
    ...before,
    title: typed.text("plan.case.title"),
    lane: lane === (before?.lane ?? "todo") ? before?.lane : lane,
  };
  // A case that is chosen here keeps its own domain, unless that is changed too.
  const ownDomain = before || where === NEW || where === "" ? plan.domain : undefined;
  const edited = {
    ...plan,
    case: where === NEW ? opened : where ? (before ?? { id: where }) : undefined,
    domain: typed.text("plan.domain") === domain ? ownDomain : typed.text("plan.domain"),
    tasks: typed
      .all("task")
      .map((title, index) => ({ ...plan.tasks[index], title, dueOn: typed.all("due")[index] || undefined }))
      .filter(({ title }) => title),
    entities: [
      ...kept("entities", plan.entities),
      ...(person ? [{ name: noteName(person), path: person }] : []),
    ],
    complete: kept("complete", plan.complete),
    release: kept("release", plan.release),
    notes: kept("notes", plan.notes),
  };
  return same(JSON.parse(JSON.stringify(edited)), plan) ? undefined : edited;
}

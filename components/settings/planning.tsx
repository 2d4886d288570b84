import { ArrowUp } from "lucide-react";
import { useState } from "react";
import { groupsInOrder, GROUP_NAMES } from "@/lib/domain/agenda/catch-up";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import { WEEKDAY_CHOICES } from "../agenda/rhythm-fields";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { IconButton } from "../ui/button";
import { Summary } from "../ui/disclosure";
import { Checkbox, commaList, SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Section } from "../ui/page";

export function Planning() {
  const act = useAct();
  const { settings } = useDesk();
  const [order, setOrder] = useState(groupsInOrder(settings.catchUpOrder));
  const [capacity, setCapacity] = useState(settings.capacity);

  const save = (typed: Typed) =>
    act(
      "updateSettings",
      {
        contexts: commaList(typed.text("contexts")),
        reviewDay: WEEKDAYS.find((day) => day === typed.text("reviewDay")) ?? null,
        weekPlans: typed.text("weekPlans") !== "",
        weeksToVault: typed.text("weeksToVault") !== "",
        catchUpOrder: order,
        capacity,
        ...(capacity && {
          freeHours: Object.fromEntries(WEEKDAYS.map((day) => [day, Number(typed.text(`freeHours.${day}`))])),
        }),
      },
      { quiet: true, done: "Settings saved" },
    );
  const raise = (index: number) =>
    setOrder(order.toSpliced(index, 1).toSpliced(index - 1, 0, ...order.slice(index, index + 1)));

  return (
    <Section title="Planning">
      <Form className="space-y-4 rounded-lg border p-4" submit={save}>
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField
            label="Contexts"
            name="contexts"
            help="Where a to-do can be done, with commas between."
            defaultValue={settings.contexts.join(", ")}
          />
          <SelectField
            label="Weekly review"
            name="reviewDay"
            help="From that day, the catch-up offers it until it is done."
            of={[["", "No reminder"], ...WEEKDAY_CHOICES]}
            defaultValue={settings.reviewDay ?? ""}
          />
        </div>
        <div>
          <Checkbox name="weekPlans" defaultChecked={settings.weekPlans}>
            Give weeks a focus and budgets, and keep each as it ended
          </Checkbox>
          <Checkbox name="weeksToVault" defaultChecked={settings.weeksToVault}>
            Write each ended week into the vault
          </Checkbox>
          <Checkbox checked={capacity} onChange={() => setCapacity(!capacity)}>
            Show capacity: free, planned and tracked time
          </Checkbox>
        </div>
        {capacity && (
          <fieldset>
            <legend className="mb-1 text-muted">Hours that you have on each day, before appointments</legend>
            <div className="grid grid-cols-4 gap-2 sm:grid-cols-7">
              {WEEKDAY_CHOICES.map(([day, label]) => (
                <TextField
                  key={day}
                  type="number"
                  step="any"
                  label={label}
                  name={`freeHours.${day}`}
                  defaultValue={settings.freeHours[day] ?? 0}
                />
              ))}
            </div>
          </fieldset>
        )}
        <details>
          <Summary className="w-fit py-1 font-medium">The order of the catch-up</Summary>
          <ol className="mt-2 max-w-64">
            {order.map((key, index) => (
              <li key={key} className="flex h-8 items-center justify-between">
                {GROUP_NAMES[key]}
                {index > 0 && (
                  <IconButton
                    label={`Move ${GROUP_NAMES[key]} up`}
                    icon={ArrowUp}
                    onClick={() => raise(index)}
                  />
                )}
              </li>
            ))}
          </ol>
        </details>
        <Actions>
          <Submit look="plain">Save</Submit>
        </Actions>
      </Form>
    </Section>
  );
}

import { ArrowUp } from "lucide-react";
import { useState } from "react";
import { orderCatchUpGroups, CATCH_UP_GROUP_LABELS } from "@/lib/domain/agenda/catch-up";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import { WEEKDAY_OPTIONS } from "../agenda/recurrence-fields";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { IconButton } from "../ui/button";
import { DisclosureSummary } from "../ui/disclosure";
import { Checkbox, parseCommaList, SelectField, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { PageSection } from "../ui/page";

export function PlanningSettings() {
  const act = useApiMutation();
  const { settings } = useSession();
  const [order, setOrder] = useState(orderCatchUpGroups(settings.catchUpOrder));
  const [capacity, setCapacity] = useState(settings.capacity);

  const save = (typed: FormValues) =>
    act(
      "updateSettings",
      {
        contexts: parseCommaList(typed.text("contexts")),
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
    <PageSection title="Planning">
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
            of={[["", "No reminder"], ...WEEKDAY_OPTIONS]}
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
              {WEEKDAY_OPTIONS.map(([day, label]) => (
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
          <DisclosureSummary className="w-fit py-1 font-medium">The order of the catch-up</DisclosureSummary>
          <ol className="mt-2 max-w-64">
            {order.map((key, index) => (
              <li key={key} className="flex h-8 items-center justify-between">
                {CATCH_UP_GROUP_LABELS[key]}
                {index > 0 && (
                  <IconButton
                    label={`Move ${CATCH_UP_GROUP_LABELS[key]} up`}
                    icon={ArrowUp}
                    onClick={() => raise(index)}
                  />
                )}
              </li>
            ))}
          </ol>
        </details>
        <FormButtonRow>
          <SubmitButton look="plain">Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </PageSection>
  );
}

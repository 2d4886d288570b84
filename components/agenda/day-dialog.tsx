import type { ComponentProps } from "react";
import type { Day } from "@/lib/domain/agenda/time";
import type { Decision } from "@/lib/domain/decision";
import { DateField } from "../dates/date-field";
import { FormDialog } from "../ui/form-dialog";

interface Props extends Omit<ComponentProps<typeof FormDialog>, "submit" | "button"> {
  field: string;
  day: Day | undefined;
  save: (day: Day) => Promise<Decision<unknown>>;
}

export function PickDayDialog({ field, day, save, ...dialog }: Props) {
  return (
    <FormDialog button="Save" submit={(typed) => save(typed.text(field))} {...dialog}>
      <DateField label="Day" name={field} defaultValue={day} />
    </FormDialog>
  );
}

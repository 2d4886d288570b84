import { keepPreviousData } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Plus } from "lucide-react";
import { useState } from "react";
import { API_ROOT } from "@/lib/contracts/protocol";
import type { WeekView } from "@/lib/contracts/views/agenda";
import { weekOf } from "@/lib/domain/agenda/days";
import { AppointmentDialog } from "../agenda/appointment-dialog";
import { TextProperty } from "../card/property";
import { useAct } from "../data/act";
import { useDesk, useDomain, useMay, useToday } from "../data/desk";
import { useRead } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button, buttonClass, IconButton, TextButton } from "../ui/button";
import { Pending } from "../ui/page";
import { sayDate } from "../words/time";
import { Capacity } from "./capacity";
import { Days } from "./days";
import { weekQuery } from "./queries";

interface Props {
  /** Null for the current one. */
  week: string | null;
  onWeek?: (week: string | null) => void;
}

export function WeekBoard({ week: asked, onWeek }: Props) {
  const today = useToday();
  const domain = useDomain();
  const mayAdd = useMay("addAppointment");
  const [adding, setAdding] = useState(false);
  const { data: week, error } = useRead("getWeek", weekQuery(asked, domain), {
    placeholderData: keepPreviousData,
  });
  if (!week) return <Pending error={error} />;

  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 pt-3">
        <div className="flex items-center gap-1">
          {onWeek && (
            <IconButton label="The week before" icon={ChevronLeft} onClick={() => onWeek(week.previous)} />
          )}
          {onWeek && (
            <IconButton label="The week after" icon={ChevronRight} onClick={() => onWeek(week.next)} />
          )}
          <h2 className="mx-1 font-semibold whitespace-nowrap">
            {sayDate(week.from, today)} to {sayDate(week.to, today)}
          </h2>
          <span className="text-muted">Week {Number(week.week.slice(-2))}</span>
        </div>
        {onWeek && week.week !== weekOf(today) && (
          <TextButton className="text-muted" onClick={() => onWeek(null)}>
            Back to this week
          </TextButton>
        )}
        {week.frozenAt && <Badge of={["Kept as it ended", "plain"]} />}
        <WeekFocus key={week.week} week={week} />
        <div className="ms-auto flex items-center gap-2">
          {mayAdd && (
            <Button icon={Plus} onClick={() => setAdding(true)}>
              Appointment
            </Button>
          )}
          <a
            download="docket.ics"
            href={`${API_ROOT}/calendar.ics`}
            title="The appointments that are marked for export"
            className={buttonClass("quiet")}
          >
            Export
          </a>
        </div>
      </div>
      {week.capacity && <Capacity week={week} capacity={week.capacity} />}
      <Days week={week} />
      {adding && (
        <AppointmentDialog
          on={week.from <= today && today <= week.to ? today : week.from}
          onClose={() => setAdding(false)}
        />
      )}
    </>
  );
}

function WeekFocus({ week: { week, focus, frozenAt } }: { week: WeekView }) {
  const act = useAct();
  const { weekPlans } = useDesk().settings;
  const may = useMay("planWeek") && weekPlans && !frozenAt;
  if (!may)
    return (
      focus && (
        <p dir="auto" className="wrap-anywhere">
          Focus: {focus}
        </p>
      )
    );
  return (
    <div className="max-w-xl min-w-64 flex-1 [&_label]:grid-cols-[auto_minmax(0,1fr)] [&_label]:gap-2">
      <TextProperty
        label="Focus"
        value={focus}
        onSave={(typed) => act("planWeek", { week, focus: typed }, { done: "Saved" })}
      />
    </div>
  );
}

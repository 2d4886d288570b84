import { keepPreviousData } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Plus } from "lucide-react";
import { useState } from "react";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { WeekView } from "@/lib/contracts/views/agenda";
import { toIsoWeek } from "@/lib/domain/agenda/days";
import { AppointmentDialog } from "../agenda/appointment-dialog";
import { TextPropertyRow } from "../card/property";
import { api, usePagedList, useApiQuery } from "../data/queries";
import { useDomain, useCan, useToday, useSettings } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { DownloadButton } from "../files/download";
import { formatShortDate } from "../labels/time";
import { Badge } from "../ui/badge";
import { Button, IconButton, TextButton } from "../ui/button";
import { LoadingOrError } from "../ui/page";
import { WeekCapacityBar } from "./capacity";
import { WeekDayColumns } from "./days";

interface Props {
  /** The week to show, or null for the current week. */
  week: string | null;
  onWeek?: (week: string | null) => void;
}

export function WeekBoard({ week: asked, onWeek }: Props) {
  const today = useToday();
  const domain = useDomain();
  const mayAdd = useCan("addAppointment");
  const [adding, setAdding] = useState(false);
  const { data: week, error } = useApiQuery(
    "getWeek",
    { week: asked ?? "current", domain, limit: INPUT_LIMITS.page },
    {
      placeholderData: keepPreviousData,
    },
  );
  // Prefetch the unplanned tasks, which the day columns would otherwise request only after the week has
  // loaded.
  usePagedList("listAgenda", { view: "unplanned", domain }, { enabled: !week });
  if (!week) return <LoadingOrError error={error} />;

  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 pt-3">
        <div className="flex items-center gap-1">
          {onWeek && (
            <>
              <IconButton
                data-repeats
                label="The week before"
                icon={ChevronLeft}
                onClick={() => onWeek(week.previous)}
              />
              <IconButton
                data-repeats
                label="The week after"
                icon={ChevronRight}
                onClick={() => onWeek(week.next)}
              />
            </>
          )}
          <h2 className="mx-1 font-semibold whitespace-nowrap">
            {formatShortDate(week.from, today)} to {formatShortDate(week.to, today)}
          </h2>
          <span className="text-muted">Week {Number(week.week.slice(-2))}</span>
        </div>
        {onWeek && week.week !== toIsoWeek(today) && (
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
          <DownloadButton
            look="quiet"
            title="The appointments that are marked for export"
            read={() => api("exportCalendar", {})}
          >
            Export
          </DownloadButton>
        </div>
      </div>
      {week.capacity && <WeekCapacityBar week={week} capacity={week.capacity} />}
      <WeekDayColumns week={week} />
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
  const act = useApiMutation();
  const { weekPlans } = useSettings();
  const may = useCan("planWeek") && weekPlans && !frozenAt;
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
      <TextPropertyRow
        label="Focus"
        value={focus}
        onSave={(typed) => act("planWeek", { week, focus: typed }, { done: "Saved" })}
      />
    </div>
  );
}

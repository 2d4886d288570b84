import { secondsBetween } from "@/lib/domain/agenda/time";
import { useNow, useToday } from "../data/session";
import { formatTimeAgo, formatRelativeDay } from "../labels/time";

export function TimeAgo({ at }: { at: string }) {
  return (
    <time dateTime={at} className="whitespace-nowrap">
      {formatTimeAgo(secondsBetween(at, useNow()))}
    </time>
  );
}

export function RelativeDay({ day, time }: { day: string; time?: string | null }) {
  return (
    <time dateTime={day} className="whitespace-nowrap">
      {formatRelativeDay(day, useToday())}
      {time && ` ${time}`}
    </time>
  );
}

import type { ReactNode } from "react";
import type { GrantView } from "@/lib/contracts/views/auth";
import { dayInTimeZone } from "@/lib/domain/agenda/time";
import { useToday, useSettings } from "../data/session";
import { ROLE_DESCRIPTIONS } from "../labels/labels";
import { formatOnDay } from "../labels/time";
import { Hint } from "../ui/page";

/**
 * Shows who gave a grant and, if the grant has ended, how it ended. `source` names the grant that it was
 * delegated from.
 */
export function GrantHistory({ grant, source }: { grant: GrantView; source?: ReactNode }) {
  const { timeZone } = useSettings();
  const today = useToday();
  const on = (instant: string) => formatOnDay(dayInTimeZone(timeZone, instant), today);
  const { id, role, standing, parentId, createdBy, createdAt, state, revocation } = grant;
  if (role === "owner") return null;
  const given = role
    ? `${ROLE_DESCRIPTIONS[role].label} role, given`
    : standing
      ? "Standing permission, given"
      : "Given";
  return (
    <Hint>
      {parentId ? "Handed on" : given} by <bdi>{createdBy.name}</bdi> {on(createdAt)}
      {parentId && <>, from {source ?? "a grant of theirs"}</>}.{state === "expired" && " It has expired."}
      {revocation && (
        <span className="text-ink">
          {" "}
          {revocation.grantId === id ? "Revoked" : "The grant that it came from was revoked"} by{" "}
          <bdi>{revocation.createdBy.name}</bdi> {on(revocation.createdAt)}: <bdi>{revocation.reason}</bdi>
        </span>
      )}
    </Hint>
  );
}

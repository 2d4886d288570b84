import type { ReactNode } from "react";
import type { GrantView } from "@/lib/contracts/views/authority";
import { dayIn } from "@/lib/domain/agenda/time";
import { useDesk, useToday } from "../data/desk";
import { ROLE } from "../words/labels";
import { sayOnDay } from "../words/time";

/** Who gave a grant and, if it is over, how it ended. `source` names the grant that it came from. */
export function GrantStory({ grant, source }: { grant: GrantView; source?: ReactNode }) {
  const { timeZone } = useDesk().settings;
  const today = useToday();
  const on = (instant: string) => sayOnDay(dayIn(timeZone, instant), today);
  const { id, role, standing, parentId, createdBy, createdAt, state, revocation } = grant;
  if (role === "owner") return null;
  const given = role ? `${ROLE[role].label} role, given` : standing ? "Standing permission, given" : "Given";
  return (
    <p className="text-xs text-muted">
      {parentId ? "Handed on" : given} by <bdi>{createdBy.name}</bdi> {on(createdAt)}
      {parentId && <>, from {source ?? "a grant of theirs"}</>}.{state === "expired" && " It has expired."}
      {revocation && (
        <span className="text-ink">
          {" "}
          {revocation.grantId === id ? "Revoked" : "The grant that it came from was revoked"} by{" "}
          <bdi>{revocation.createdBy.name}</bdi> {on(revocation.createdAt)}: <bdi>{revocation.reason}</bdi>
        </span>
      )}
    </p>
  );
}

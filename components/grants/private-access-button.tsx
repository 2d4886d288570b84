import type { ParticipantSummary } from "@/lib/contracts/views/people";
import type { Role } from "@/lib/domain/auth/actor";
import { grantLimitsForRole } from "@/lib/domain/grants/grant";
import { useApiMutation } from "../data/use-api-mutation";
import { useCan } from "../data/session";
import { Button } from "../ui/button";

interface Props {
  holder: ParticipantSummary;
  role: Role;
  seesPrivate: boolean;
}

export function PrivateAccessButton({ holder: { id, name }, role, seesPrivate }: Props) {
  const act = useApiMutation();
  if (!useCan("updateParticipant") || grantLimitsForRole(role).maxSensitivity !== "normal") return null;
  const label = seesPrivate ? "Hide what is private" : "Show what is private";
  const done = seesPrivate
    ? `${name} no longer sees all that is private`
    : `${name} now sees all that is private, including mail`;
  return (
    <Button
      aria-label={`${label}: ${name}`}
      onClick={() => void act("updateParticipant", { id, seesPrivate: !seesPrivate }, { done })}
    >
      {label}
    </Button>
  );
}

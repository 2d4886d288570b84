import { useState } from "react";
import type { GrantView } from "@/lib/contracts/views/auth";
import type { ParticipantView, ParticipantSummary } from "@/lib/contracts/views/people";
import { formatCount } from "@/lib/domain/text";
import { useCan } from "../data/session";
import { ContractDialog, ContractSummary, useContract } from "../guardrails/contract";
import { Succession } from "../settings/succession";
import { Badge } from "../ui/badge";
import { DisclosureSummary } from "../ui/disclosure";
import { OverflowMenu } from "../ui/menu";
import { GrantDialog } from "./grant-dialog";
import { GrantRow } from "./grant-row";
import { AssignRoleDialog } from "./role-dialog";
import { StandingPermissionDialog } from "./standing-permission-dialog";

interface Props {
  holder: ParticipantSummary;
  /** Undefined when the signed-in user is not allowed to list participants. */
  participant: ParticipantView | undefined;
  grants: GrantView[];
  past: boolean;
}

export function ParticipantGrants({ holder, participant, grants, past }: Props) {
  const [open, setOpen] = useState<"grant" | "standing" | "role" | "contract">();
  const audit = useContract(holder.id);
  const close = () => setOpen(undefined);
  const mayGive =
    useCan("updateParticipant") && !past && participant?.role !== "owner" && !participant?.retiredAt;
  const inForce = grants.filter(({ state }) => past || state === "live");
  const ended = grants.filter((grant) => !inForce.includes(grant));

  return (
    <section aria-label={holder.name} className="rounded-lg border">
      <div className="flex min-h-11 items-center gap-2 rounded-t-lg border-b bg-well px-4 py-2">
        <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
          <h2 dir="auto" className="font-semibold wrap-anywhere">
            {holder.name}
          </h2>
          <span className="text-xs text-muted">{holder.kind === "agent" ? "Agent" : "Person"}</span>
          {participant && !past && <Succession participant={participant} />}
        </div>
        {!past && participant?.paused && <Badge of={["Paused", "warn"]} />}
        {!past && participant?.retiredAt && <Badge of={["Retired", "plain"]} />}
        {mayGive && (
          <OverflowMenu
            label={`More for ${holder.name}`}
            items={[
              ["Give a grant…", () => setOpen("grant")],
              ["Give a standing permission…", () => setOpen("standing")],
              ["Give a role…", () => setOpen("role")],
              ["Set its contract…", () => setOpen("contract")],
            ]}
          />
        )}
      </div>
      <ul className="divide-y">
        {inForce.map((grant) => (
          <GrantRow key={grant.id} grant={grant} past={past} />
        ))}
      </ul>
      {inForce.length === 0 && <p className="px-4 py-3 text-muted">No grant is in force.</p>}
      {!past && audit && <ContractSummary {...audit} />}
      {ended.length > 0 && (
        <details className="border-t">
          <DisclosureSummary className="px-4 py-2 text-xs text-muted">
            {formatCount(ended.length, "ended grant")}
          </DisclosureSummary>
          <ul className="divide-y border-t">
            {ended.map((grant) => (
              <GrantRow key={grant.id} grant={grant} />
            ))}
          </ul>
        </details>
      )}
      {open === "grant" && <GrantDialog holderId={holder.id} onClose={close} />}
      {open === "standing" && <StandingPermissionDialog holderId={holder.id} onClose={close} />}
      {open === "contract" && audit && <ContractDialog view={audit} onClose={close} />}
      {open === "role" && participant && <AssignRoleDialog participant={participant} onClose={close} />}
    </section>
  );
}

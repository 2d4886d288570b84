import { useState } from "react";
import type { GrantView } from "@/lib/contracts/views/authority";
import type { ParticipantView, Who } from "@/lib/contracts/views/people";
import { counted } from "@/lib/domain/text";
import { useMay } from "../data/desk";
import { ContractDialog, ContractLine, useContractOf } from "../oversight/contract";
import { Succession } from "../settings/succession";
import { Badge } from "../ui/badge";
import { Summary } from "../ui/disclosure";
import { Menu } from "../ui/menu";
import { GrantDialog } from "./grant-dialog";
import { GrantRow } from "./grant-row";
import { RoleDialog } from "./role-dialog";
import { StandingDialog } from "./standing-dialog";

interface Props {
  holder: Who;
  /** Missing where the reader may not list participants. */
  participant: ParticipantView | undefined;
  grants: GrantView[];
  past: boolean;
}

/** All that one participant may do. */
export function Holder({ holder, participant, grants, past }: Props) {
  const [open, setOpen] = useState<"grant" | "standing" | "role" | "contract">();
  const audit = useContractOf(holder.id);
  const close = () => setOpen(undefined);
  const mayGive =
    useMay("updateParticipant") && !past && participant?.role !== "owner" && !participant?.retiredAt;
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
          <Menu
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
      {!past && audit?.contract && <ContractLine contract={audit.contract} granted={audit.granted} />}
      {ended.length > 0 && (
        <details className="border-t">
          <Summary className="px-4 py-2 text-xs text-muted">{counted(ended.length, "ended grant")}</Summary>
          <ul className="divide-y border-t">
            {ended.map((grant) => (
              <GrantRow key={grant.id} grant={grant} />
            ))}
          </ul>
        </details>
      )}
      {open === "grant" && <GrantDialog holderId={holder.id} onClose={close} />}
      {open === "standing" && <StandingDialog holderId={holder.id} onClose={close} />}
      {open === "contract" && audit && <ContractDialog view={audit} onClose={close} />}
      {open === "role" && participant && <RoleDialog participant={participant} onClose={close} />}
    </section>
  );
}

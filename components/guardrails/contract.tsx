import { useState } from "react";
import type { ContractView } from "@/lib/contracts/views/guardrails";
import {
  classesOutsideContract,
  OPERATION_CLASS_LABELS,
  type ParticipantContract,
  CONTRACT_ENTRY_POINTS,
  OPERATION_CLASSES,
  type OperationClass,
} from "@/lib/domain/guardrails/contract";
import { useWholeList } from "../data/queries";
import { useCan } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { humaniseName } from "../labels/labels";
import { Button } from "../ui/button";
import { TextField, MultiToggleGroup } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { Hint } from "../ui/page";

const ENTRY_POINT_LABELS: Record<ParticipantContract["entryPoints"][number], string> = {
  browser: "Browser",
  api: "HTTP API",
  mcp: "MCP",
  cli: "Command line",
};
const OPERATION_CLASS_OPTIONS = OPERATION_CLASSES.map((kind): [OperationClass, string] => [
  kind,
  humaniseName(OPERATION_CLASS_LABELS[kind]),
]);

export function useContract(participantId: string): ContractView | undefined {
  const all = useWholeList("listContracts", {}, { enabled: useCan("listContracts") });
  return all.data?.find(({ participant }) => participant.id === participantId);
}

export function ContractSummary({ contract, granted }: ContractView) {
  if (!contract) return null;
  const { purpose, allowed, prohibited, entryPoints } = contract;
  const say = (kinds: OperationClass[]) => kinds.map((kind) => OPERATION_CLASS_LABELS[kind]).join("; ");
  const beyond = classesOutsideContract(contract, granted);
  return (
    <div className="space-y-0.5 border-t px-4 py-3">
      <p className="wrap-anywhere">
        <span className="font-medium">Contract</span> <bdi>{purpose}</bdi>
      </p>
      <Hint>
        {[
          allowed.length > 0 && `It is meant to ${say(allowed)}.`,
          prohibited.length > 0 && `It is never to ${say(prohibited)}.`,
          entryPoints.length > 0 &&
            `It comes in through: ${entryPoints.map((way) => ENTRY_POINT_LABELS[way]).join(", ")}.`,
        ]
          .filter(Boolean)
          .join(" ")}
      </Hint>
      {beyond.length > 0 && <p className="text-xs text-warn">Its grants also let it {say(beyond)}.</p>}
    </div>
  );
}

export function ContractDialog({
  view: { participant, contract, granted },
  onClose,
}: {
  view: ContractView;
  onClose: () => void;
}) {
  const act = useApiMutation();
  const [allowed, setAllowed] = useState(contract?.allowed ?? granted);
  const [prohibited, setProhibited] = useState(contract?.prohibited ?? []);
  const [entryPoints, setEntryPoints] = useState(contract?.entryPoints ?? []);
  const save = (next: ParticipantContract | null) =>
    act(
      "setContract",
      { id: participant.id, contract: next },
      { quiet: next !== null, done: next ? "Contract saved" : "Contract removed" },
    );
  return (
    <FormDialog
      wide
      title={`What ${participant.name} is for`}
      about="A contract allows and forbids nothing. The guardrails tell you when grants or conduct go beyond it."
      button="Save"
      otherButton={
        contract && (
          <Button look="quiet" onClick={() => void save(null).then(({ ok }) => ok && onClose())}>
            Remove
          </Button>
        )
      }
      submit={(typed) => save({ purpose: typed.text("contract.purpose"), allowed, prohibited, entryPoints })}
      onClose={onClose}
    >
      <TextField autoFocus label="Purpose" name="contract.purpose" defaultValue={contract?.purpose} />
      <MultiToggleGroup
        label="It is meant to"
        of={OPERATION_CLASS_OPTIONS}
        value={allowed}
        onChange={(kinds) => {
          setAllowed(kinds);
          setProhibited(prohibited.filter((kind) => !kinds.includes(kind)));
        }}
      />
      <MultiToggleGroup
        label="It is never to"
        of={OPERATION_CLASS_OPTIONS}
        value={prohibited}
        onChange={(kinds) => {
          setProhibited(kinds);
          setAllowed(allowed.filter((kind) => !kinds.includes(kind)));
        }}
      />
      <MultiToggleGroup
        label="It comes in through (any, if none is chosen)"
        of={CONTRACT_ENTRY_POINTS.map((way) => [way, ENTRY_POINT_LABELS[way]])}
        value={entryPoints}
        onChange={setEntryPoints}
      />
    </FormDialog>
  );
}

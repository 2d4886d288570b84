import { useState } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import type { ContractView } from "@/lib/contracts/views/oversight";
import {
  beyondContract,
  CLASS_WORDS,
  type Contract,
  ENTRY_POINTS,
  OPERATION_CLASSES,
  type OperationClass,
} from "@/lib/domain/guardrails/contract";
import { useAct } from "../data/act";
import { useMay } from "../data/desk";
import { useRead } from "../data/queries";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { TextField, Toggles } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { inWords } from "../words/labels";

const ENTRY_POINT: Record<Contract["entryPoints"][number], string> = {
  browser: "Browser",
  api: "HTTP API",
  mcp: "MCP",
  cli: "Command line",
};
const CLASSES = OPERATION_CLASSES.map((kind): [OperationClass, string] => [kind, inWords(CLASS_WORDS[kind])]);

export function useContractOf(participantId: string): ContractView | undefined {
  const all = useRead("listContracts", { limit: LIMITS.page }, { enabled: useMay("listContracts") });
  return all.data?.items.find(({ participant }) => participant.id === participantId);
}

export function ContractLine({ contract, granted }: { contract: Contract; granted: OperationClass[] }) {
  const { purpose, allowed, prohibited, entryPoints } = contract;
  const say = (kinds: OperationClass[]) => kinds.map((kind) => CLASS_WORDS[kind]).join("; ");
  const beyond = beyondContract(contract, granted);
  return (
    <div className="space-y-0.5 border-t px-4 py-3">
      <p className="wrap-anywhere">
        <span className="font-medium">Contract</span> <bdi>{purpose}</bdi>
      </p>
      <p className="text-xs text-muted">
        {[
          allowed.length > 0 && `It is meant to ${say(allowed)}.`,
          prohibited.length > 0 && `It is never to ${say(prohibited)}.`,
          entryPoints.length > 0 &&
            `It comes in through: ${entryPoints.map((way) => ENTRY_POINT[way]).join(", ")}.`,
        ]
          .filter(Boolean)
          .join(" ")}
      </p>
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
  const act = useAct();
  const [allowed, setAllowed] = useState(contract?.allowed ?? granted);
  const [prohibited, setProhibited] = useState(contract?.prohibited ?? []);
  const [entryPoints, setEntryPoints] = useState(contract?.entryPoints ?? []);
  const save = (next: Contract | null) =>
    act(
      "setContract",
      { id: participant.id, contract: next },
      { quiet: next !== null, done: next ? "Contract saved" : "Contract removed" },
    );
  return (
    <Dialog
      wide
      title={`What ${participant.name} is for`}
      about="A contract allows and forbids nothing. The guardrails tell you when grants or conduct go beyond it."
      onClose={onClose}
    >
      <Form
        submit={(typed) =>
          save({ purpose: typed.text("contract.purpose"), allowed, prohibited, entryPoints })
        }
        onDone={onClose}
      >
        <TextField autoFocus label="Purpose" name="contract.purpose" defaultValue={contract?.purpose} />
        <Toggles
          label="It is meant to"
          of={CLASSES}
          value={allowed}
          onChange={(kinds) => {
            setAllowed(kinds);
            setProhibited(prohibited.filter((kind) => !kinds.includes(kind)));
          }}
        />
        <Toggles
          label="It is never to"
          of={CLASSES}
          value={prohibited}
          onChange={(kinds) => {
            setProhibited(kinds);
            setAllowed(allowed.filter((kind) => !kinds.includes(kind)));
          }}
        />
        <Toggles
          label="It comes in through (any, if none is chosen)"
          of={ENTRY_POINTS.map((way) => [way, ENTRY_POINT[way]])}
          value={entryPoints}
          onChange={setEntryPoints}
        />
        <Actions>
          {contract && (
            <Button look="quiet" onClick={() => void save(null).then(onClose)}>
              Remove
            </Button>
          )}
          <Submit>Save</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

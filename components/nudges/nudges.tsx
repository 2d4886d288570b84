import { useState } from "react";
import type { NudgeItem } from "@/lib/contracts/views/guardrails";
import { type NudgeAdapterName, NUDGE_ADAPTERS } from "@/lib/domain/nudges/adapter";
import { NUDGE_ADAPTER_LABELS } from "@/lib/domain/nudges/nudge";
import { keysOf } from "@/lib/domain/values";
import { RowActions } from "../agenda/row-actions";
import { useSettings } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { Badge, Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { ListRow, RowList, PageSection, EmptyList, Hint } from "../ui/page";
import { PreformattedText } from "../ui/preformatted-text";
import { NudgeAdapterDialog } from "./adapter-dialog";
import { NudgeDeliveryList } from "./deliveries";
import { NudgeScheduleForm } from "./nudge-times";

const ADAPTER_DESCRIPTIONS: Record<NudgeAdapterName, string> = {
  desktop: "On the computer that Docket runs on",
  reminders: "A reminder in one list, on a Mac",
  ntfy: "A push to your phone",
  webhook: "JSON, posted to an address of yours",
  command: "A program of yours, such as a gateway to WhatsApp",
};

export function NudgeSettings() {
  const { adapters } = useSettings();
  return (
    <PageSection id="nudges" title="Nudges">
      <p className="text-muted">
        One notice when something needs you and the board is closed. Nothing that you do with it changes a
        task.
      </p>
      <RowList>
        {NUDGE_ADAPTERS.map((name) => (
          <AdapterRow key={name} name={name} />
        ))}
      </RowList>
      {keysOf(adapters).length > 0 && (
        <>
          <NudgeScheduleForm />
          <NudgeDeliveryList />
        </>
      )}
    </PageSection>
  );
}

function AdapterRow({ name }: { name: NudgeAdapterName }) {
  const act = useApiMutation();
  const { adapters } = useSettings();
  const [editing, setEditing] = useState(false);
  const [shown, setShown] = useState<{ title: string; items: NudgeItem[] }>();
  const [adapter, label] = [adapters[name], NUDGE_ADAPTER_LABELS[name]];
  const change = (next: object | undefined, done: string) =>
    act("updateSettings", { adapters: { ...adapters, [name]: next } }, { done });
  const test = async () => {
    const tried = await act("testAdapter", { id: name });
    if (tried.ok) setShown({ title: `Test of ${label}`, items: [tried.value] });
  };
  const preview = async () => {
    const run = await act("runNudges", { dryRun: true });
    if (run.ok)
      setShown({ title: "What is due now", items: run.value.items.filter((item) => item.adapter === name) });
  };
  const setUp = () =>
    name === "desktop" ? change({ live: false }, `${label} is in dry run`) : setEditing(true);
  return (
    <ListRow
      actions={
        adapter ? (
          <>
            <Badge of={adapter.live ? ["On", "good"] : ["Dry run", "warn"]} />
            <RowActions
              title={label}
              main={[
                !adapter.live && ["Turn on", () => change({ ...adapter, live: true }, `${label} is on`)],
                ["Test", test],
              ]}
              more={[
                ["Show what is due", () => void preview()],
                name !== "desktop" && ["Change…", () => setEditing(true)],
                adapter.live && [
                  "Back to dry run",
                  () => void change({ ...adapter, live: false }, `${label} is in dry run`),
                ],
                ["Remove", () => void change(undefined, `${label} is off`)],
              ]}
            />
          </>
        ) : (
          <Button look="quiet" aria-label={`Set up ${label}`} onClick={() => void setUp()}>
            Set up
          </Button>
        )
      }
    >
      <p className="font-medium">{label}</p>
      <Hint>{ADAPTER_DESCRIPTIONS[name]}</Hint>
      {editing && name !== "desktop" && <NudgeAdapterDialog name={name} onClose={() => setEditing(false)} />}
      {shown && <PayloadsDialog {...shown} onClose={() => setShown(undefined)} />}
    </ListRow>
  );
}

function PayloadsDialog({
  title,
  items,
  onClose,
}: {
  title: string;
  items: NudgeItem[];
  onClose: () => void;
}) {
  return (
    <Dialog wide title={title} onClose={onClose}>
      <div className="space-y-4">
        {items.length === 0 && <EmptyList>Nothing needs a nudge.</EmptyList>}
        {items.map(({ key, result, reason, payload }) => (
          <div key={key} className="space-y-2">
            <Callout tone={result === "error" ? "bad" : result === "created" && !reason ? "good" : "plain"}>
              <p>{reason ?? "Sent."}</p>
            </Callout>
            <PreformattedText label="The exact payload">{JSON.stringify(payload, null, 2)}</PreformattedText>
          </div>
        ))}
      </div>
    </Dialog>
  );
}

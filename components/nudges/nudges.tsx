import { useState } from "react";
import type { NudgeItem } from "@/lib/contracts/views/oversight";
import { type AdapterName, ADAPTERS } from "@/lib/domain/nudges/adapter";
import { ADAPTER_NAMES } from "@/lib/domain/nudges/nudge";
import { keysOf } from "@/lib/domain/values";
import { Commands } from "../agenda/commands";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Badge, Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Excerpt } from "../ui/excerpt";
import { Row, Rows, Section, Vacant } from "../ui/page";
import { AdapterDialog } from "./adapter-dialog";
import { Deliveries } from "./deliveries";
import { NudgeTimes } from "./nudge-times";

const ABOUT: Record<AdapterName, string> = {
  desktop: "On the computer that Docket runs on",
  reminders: "A reminder in one list, on a Mac",
  ntfy: "A push to your phone",
  webhook: "JSON, posted to an address of yours",
  command: "A program of yours, such as a gateway to WhatsApp",
};

export function Nudges() {
  const { adapters } = useDesk().settings;
  return (
    <Section id="nudges" title="Nudges">
      <p className="text-muted">
        One notice when something needs you and the board is closed. Nothing that you do with it changes a
        task.
      </p>
      <Rows>
        {ADAPTERS.map((name) => (
          <AdapterRow key={name} name={name} />
        ))}
      </Rows>
      {keysOf(adapters).length > 0 && (
        <>
          <NudgeTimes />
          <Deliveries />
        </>
      )}
    </Section>
  );
}

function AdapterRow({ name }: { name: AdapterName }) {
  const act = useAct();
  const { adapters } = useDesk().settings;
  const [editing, setEditing] = useState(false);
  const [shown, setShown] = useState<{ title: string; items: NudgeItem[] }>();
  const [adapter, label] = [adapters[name], ADAPTER_NAMES[name]];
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
    <Row
      actions={
        adapter ? (
          <>
            <Badge of={adapter.live ? ["On", "good"] : ["Dry run", "warn"]} />
            <Commands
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
      <p className="text-xs text-muted">{ABOUT[name]}</p>
      {editing && name !== "desktop" && <AdapterDialog name={name} onClose={() => setEditing(false)} />}
      {shown && <Payloads {...shown} onClose={() => setShown(undefined)} />}
    </Row>
  );
}

function Payloads({ title, items, onClose }: { title: string; items: NudgeItem[]; onClose: () => void }) {
  return (
    <Dialog wide title={title} onClose={onClose}>
      <div className="space-y-4">
        {items.length === 0 && <Vacant>Nothing needs a nudge.</Vacant>}
        {items.map(({ key, result, reason, payload }) => (
          <div key={key} className="space-y-2">
            <Callout tone={result === "error" ? "bad" : result === "created" ? "good" : "plain"}>
              <p>{reason ?? "Sent."}</p>
            </Callout>
            <Excerpt label="The exact payload">{JSON.stringify(payload, null, 2)}</Excerpt>
          </div>
        ))}
      </div>
    </Dialog>
  );
}

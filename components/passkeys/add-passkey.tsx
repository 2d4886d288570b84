import { useSyncExternalStore } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import { refuseField } from "@/lib/domain/decision";
import { useAct } from "../data/act";
import { NO_ANSWER } from "../data/send";
import { createPasskey, hostProblem } from "../data/passkey";
import { api } from "../data/queries";
import { Callout } from "../ui/badge";
import { TextField } from "../ui/fields";
import { Form, Submit, type Typed } from "../ui/form";

const unchanging = () => () => undefined;

export function AddPasskey() {
  const act = useAct();
  const problem = useSyncExternalStore(unchanging, hostProblem, () => undefined);

  const enrol = async (typed: Typed) => {
    const label = typed.text("label");
    // Checked first, because a refusal afterwards would leave a useless passkey on the device.
    if (!label) return refuseField("label", "Give it a name, so that you can tell it from others.");
    const options = await api("getPasskeyOptions", {}).catch(() => undefined);
    if (!options) return NO_ANSWER;
    const made = await createPasskey(options);
    if (!made.ok) return made;
    return act("enrolPasskey", { label, registration: made.value }, { quiet: true, done: "Passkey added" });
  };

  if (problem) return <Callout tone="warn">{problem}</Callout>;
  return (
    <Form resets className="flex flex-wrap items-start gap-2" submit={enrol}>
      <TextField
        hideLabel
        label="The passkey’s name"
        name="label"
        placeholder="Name, such as Laptop"
        maxLength={LIMITS.name}
        className="flex-1 basis-32"
      />
      <Submit look="plain">Add a passkey</Submit>
    </Form>
  );
}

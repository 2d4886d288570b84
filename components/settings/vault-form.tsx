import { useEffect, useRef, useState } from "react";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";

export function VaultPathForm({ hideLabel }: { hideLabel?: boolean }) {
  const act = useApiMutation();
  const vaultPath = useSession().settings.vaultPath ?? "";
  const [making, setMaking] = useState(false);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = vaultPath;
  }, [vaultPath]);

  return (
    <>
      <Form
        className="flex flex-wrap items-start gap-2"
        submit={(typed) =>
          act(
            "updateSettings",
            { vaultPath: typed.optional("vaultPath") ?? null },
            { quiet: true, done: "Vault saved" },
          )
        }
      >
        <TextField
          ref={box}
          hideLabel={hideLabel}
          label="Vault folder"
          name="vaultPath"
          placeholder="~/Notes"
          className="flex-1 basis-56"
          defaultValue={vaultPath}
        />
        <div className={hideLabel ? "flex flex-wrap gap-2" : "flex flex-wrap gap-2 sm:mt-6"}>
          <SubmitButton look="plain">Use this folder</SubmitButton>
          <Button onClick={() => setMaking(true)}>Make a vault…</Button>
        </div>
      </Form>
      {making && <CreateVaultDialog onClose={() => setMaking(false)} />}
    </>
  );
}

function CreateVaultDialog({ onClose }: { onClose: () => void }) {
  const act = useApiMutation();
  return (
    <Dialog title="Make a vault" onClose={onClose}>
      <Form
        onDone={onClose}
        submit={(typed) =>
          act(
            "makeVault",
            { vaultPath: typed.text("vaultPath") },
            { quiet: true, done: "The vault is ready" },
          )
        }
      >
        <p className="text-muted">
          Docket adds folders for projects, people and the rest, with a guide for agents, and uses it as your
          vault. Files that are there already stay as they are.
        </p>
        <TextField
          label="Where"
          name="vaultPath"
          placeholder="~/Notes"
          help="The folder need not exist yet."
        />
        <FormButtonRow>
          <SubmitButton>Make the vault</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}

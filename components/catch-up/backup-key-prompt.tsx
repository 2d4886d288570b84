import { useState } from "react";
import { useCan } from "../data/session";
import { useApiQuery } from "../data/queries";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { createLazyDialog } from "../ui/lazy-dialog";

const BackupKeyDialog = createLazyDialog(
  async () => (await import("../settings/backup-key-dialog")).BackupKeyDialog,
);

/**
 * Prompts the owner to create a backup key when backups outside the home folder are unencrypted, or their key
 * is lost.
 */
export function BackupKeyPrompt() {
  const backups = useApiQuery("listBackups", {}, { enabled: useCan("listBackups") }).data;
  const [open, setOpen] = useState(false);
  if (backups?.encryption !== "unconfirmed" && backups?.encryption !== "key_missing") return null;
  const isLost = backups.encryption === "key_missing";
  return (
    <Callout tone={isLost ? "bad" : "warn"}>
      <div className="flex flex-wrap items-center justify-end gap-x-4 gap-y-2">
        <p className="flex-1 basis-72">
          Your backups in <bdi className="wrap-anywhere">{backups.folder}</bdi>{" "}
          {isLost
            ? "have stopped, because Docket has lost their key. Put your copy in its home folder as backup.key, or make a new one."
            : "are not encrypted, so whoever can read that folder can read all your work."}
        </p>
        <Button onClick={() => setOpen(true)}>{isLost ? "Make a new key…" : "Encrypt them…"}</Button>
      </div>
      {open && <BackupKeyDialog folder={backups.folder} onClose={() => setOpen(false)} />}
    </Callout>
  );
}

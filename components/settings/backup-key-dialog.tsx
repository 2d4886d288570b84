import { useApiMutation } from "../data/use-api-mutation";
import { TextField } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";

interface Props {
  /** The folder for the encrypted backups. Saving the key also makes this the backup folder. */
  folder: string;
  onClose: () => void;
}

export function BackupKeyDialog({ folder, onClose }: Props) {
  const act = useApiMutation();
  const save = async (path: string) => {
    const done = `The key is saved as ${path}`;
    const saved = await act("saveBackupKey", { path, backupFolder: folder }, { quiet: true, done });
    // Take a backup now instead of waiting for tomorrow's, because taking one also encrypts the older
    // backups.
    if (saved.ok) void act("takeBackup", {}, { done: "Backed up, encrypted" });
    return saved;
  };
  return (
    <FormDialog
      title="Save the key to your backups"
      button="Save and encrypt"
      submit={(typed) => save(typed.text("path"))}
      onClose={onClose}
    >
      <p>
        Backups in <bdi className="wrap-anywhere">{folder}</bdi> are encrypted from now on, and so are any
        that are there already. If you lose this computer, only your copy of the key opens them.
      </p>
      <TextField
        label="Save a copy of the key as"
        name="path"
        defaultValue="~/Downloads/docket-backup-key.txt"
        help="Then move it to a password manager or a USB stick, apart from the backups."
      />
    </FormDialog>
  );
}

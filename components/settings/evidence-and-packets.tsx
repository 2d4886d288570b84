import { packetBytesField } from "@/lib/contracts/fields";
import { refuseField } from "@/lib/domain/decision";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { parseLineList, TextArea, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { PageSection } from "../ui/page";

const KB = 1000;
const PACKET_SIZE_RANGE_TEXT = [packetBytesField.minValue, packetBytesField.maxValue]
  .map((bytes) => (bytes ?? 0) / KB)
  .join(" to ");

export function EvidenceAndPacketSettings() {
  const act = useApiMutation();
  const { settings } = useSession();
  const save = (typed: FormValues) => {
    const size = packetBytesField.safeParse(Math.round(Number(typed.text("packetBytes")) * KB));
    // Validate the size here, because the server's error would give the limits in bytes instead of kilobytes.
    if (!size.success)
      return Promise.resolve(refuseField("packetBytes", `Give a size from ${PACKET_SIZE_RANGE_TEXT} kB.`));
    return act(
      "updateSettings",
      { evidenceFolders: parseLineList(typed.text("evidenceFolders")), packetBytes: size.data },
      { quiet: true, done: "Settings saved" },
    );
  };

  return (
    <PageSection title="Evidence and packets">
      <Form className="space-y-4 rounded-lg border p-4" submit={save}>
        <TextArea
          label="Folders where Docket may check evidence"
          name="evidenceFolders"
          placeholder="~/code"
          help="One full path on each line. Files and commits in them are checked, and shown in Review."
          defaultValue={settings.evidenceFolders.join("\n")}
        />
        <TextField
          type="number"
          label="A packet holds at most"
          name="packetBytes"
          help="Kilobytes. Notes are cut to fit; the policy never is."
          className="sm:max-w-xs"
          data-scale={KB}
          defaultValue={settings.packetBytes / KB}
        />
        <FormButtonRow>
          <SubmitButton look="plain">Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </PageSection>
  );
}

import { INTAKE_CHANNELS } from "@/lib/domain/intake/item";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { DisclosureSummary } from "../ui/disclosure";
import { Checkbox, parseCommaList, SelectField, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { PageSection } from "../ui/page";
import { INTAKE_CHANNEL_LABELS, namesToSelectOptions } from "../labels/intake";

export function IntakeSettings() {
  const act = useApiMutation();
  const { settings } = useSession();

  const save = (typed: FormValues) => {
    const chosen = INTAKE_CHANNELS.map(
      (channel) => [channel, typed.text(`channelDomains.${channel}`)] as const,
    );
    return act(
      "updateSettings",
      {
        autoSync: typed.text("autoSync") !== "",
        ownAddresses: parseCommaList(typed.text("ownAddresses")),
        dropFolder: typed.optional("dropFolder") ?? null,
        voiceDatabase: typed.optional("voiceDatabase") ?? null,
        watchVoice: typed.text("watchVoice") !== "",
        channelDomains: Object.fromEntries(chosen.filter(([, domain]) => domain)),
        correctionBar: Number(typed.text("correctionBar")),
      },
      { quiet: true, done: "Settings saved" },
    );
  };

  return (
    <PageSection title="Intake">
      <Form className="space-y-4 rounded-lg border p-4" submit={save}>
        <Checkbox name="autoSync" defaultChecked={settings.autoSync}>
          Auto-sync: file items at once. When off, each plan waits in Review
        </Checkbox>
        <TextField
          label="Your own mail addresses"
          name="ownAddresses"
          help="With commas between. They tell your mail from your correspondents’."
          defaultValue={settings.ownAddresses.join(", ")}
        />
        <TextField
          label="Drop folder"
          name="dropFolder"
          placeholder="~/Docket drop"
          help="Whatever is saved there is filed, and left where it is."
          defaultValue={settings.dropFolder ?? ""}
        />
        <div className="space-y-2">
          <TextField
            label="OpenWhispr’s database"
            name="voiceDatabase"
            placeholder="~/Library/Application Support/open-whispr/transcriptions.db"
            defaultValue={settings.voiceDatabase ?? ""}
          />
          <Checkbox name="watchVoice" defaultChecked={settings.watchVoice}>
            File each voice note that is dictated from now on
          </Checkbox>
        </div>
        <details>
          <DisclosureSummary className="w-fit py-1 font-medium">
            Default domains, and the bar for corrections
          </DisclosureSummary>
          <div className="mt-2 grid grid-cols-2 gap-4 sm:grid-cols-3">
            {INTAKE_CHANNELS.map((channel) => (
              <SelectField
                key={channel}
                label={INTAKE_CHANNEL_LABELS[channel]}
                name={`channelDomains.${channel}`}
                of={[["", "The first domain"], ...namesToSelectOptions(settings.domains)]}
                defaultValue={settings.channelDomains[channel]}
              />
            ))}
            <TextField
              type="number"
              label="Good enough is"
              name="correctionBar"
              help="Corrections in 20 items."
              defaultValue={settings.correctionBar}
            />
          </div>
        </details>
        <FormButtonRow>
          <SubmitButton look="plain">Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </PageSection>
  );
}

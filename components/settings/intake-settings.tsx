import { INTAKE_CHANNELS } from "@/lib/domain/routing/item";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Summary } from "../ui/disclosure";
import { Checkbox, commaList, SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Section } from "../ui/page";
import { CHANNEL, domainChoices } from "../words/intake";

export function IntakeSettings() {
  const act = useAct();
  const { settings } = useDesk();

  const save = (typed: Typed) => {
    const chosen = INTAKE_CHANNELS.map(
      (channel) => [channel, typed.text(`channelDomains.${channel}`)] as const,
    );
    return act(
      "updateSettings",
      {
        autoSync: typed.text("autoSync") !== "",
        ownAddresses: commaList(typed.text("ownAddresses")),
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
    <Section title="Intake">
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
          <Summary className="w-fit py-1 font-medium">Default domains, and the bar for corrections</Summary>
          <div className="mt-2 grid grid-cols-2 gap-4 sm:grid-cols-3">
            {INTAKE_CHANNELS.map((channel) => (
              <SelectField
                key={channel}
                label={CHANNEL[channel]}
                name={`channelDomains.${channel}`}
                of={[["", "The first domain"], ...domainChoices(settings.domains)]}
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
        <Actions>
          <Submit look="plain">Save</Submit>
        </Actions>
      </Form>
    </Section>
  );
}

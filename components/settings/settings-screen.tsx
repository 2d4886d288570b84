"use client";

import { useDesk } from "../data/desk";
import { Importing } from "../importing/importing";
import { Rules } from "../intake/rules";
import { Nudges } from "../nudges/nudges";
import { Passkeys } from "../passkeys/passkeys";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { ROLE } from "../words/labels";
import { Aliases } from "./aliases";
import { Backups } from "./backups";
import { Erasure } from "./erasure";
import { EvidenceAndPackets } from "./evidence-and-packets";
import { FolderRules } from "./folder-rules";
import { General } from "./general";
import { Guardrails, OutsideBoards } from "./guardrails";
import { IntakeSettings } from "./intake-settings";
import { OwnEffects } from "./own-effects";
import { Participants } from "./participants";
import { Planning } from "./planning";
import { Retired } from "./retirement";
import { SignIns } from "./sign-ins";
import { Templates } from "./templates";
import { VaultSettings } from "./vault-settings";

export function SettingsScreen() {
  const { me } = useDesk();
  if (me.role !== "owner") {
    return (
      <Page title="Settings" lead={`You are ${me.name}, with the ${me.role} role. ${ROLE[me.role].may}.`}>
        <Passkeys />
        <SignIns />
      </Page>
    );
  }
  return (
    <Page title="Settings">
      <Participants kind="agent" />
      <Participants kind="person" />
      <Retired />
      <Passkeys />
      <VaultSettings />
      <FolderRules />
      <IntakeSettings />
      <Rules />
      <Aliases />
      <EvidenceAndPackets />
      <General />
      <Planning />
      <Nudges />
      <Guardrails />
      <OutsideBoards />
      <Backups />
      <Importing />
      <Templates />
      <OwnEffects />
      <SignIns />
      <Erasure />
      <p className="text-muted">
        Programs can do all of this too: see the{" "}
        <Link href="/reference" className="text-accent underline">
          API reference
        </Link>
        .
      </p>
    </Page>
  );
}

"use client";

import type { ReactNode } from "react";
import { keysOf } from "@/lib/domain/values";
import { useDesk } from "../data/desk";
import { Importing } from "../importing/importing";
import { Rules } from "../intake/rules";
import { Nudges } from "../nudges/nudges";
import { Passkeys } from "../passkeys/passkeys";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { ROLE } from "../words/labels";
import { Afresh } from "./afresh";
import { Aliases } from "./aliases";
import { Backups } from "./backups";
import { Erasure } from "./erasure";
import { EvidenceAndPackets } from "./evidence-and-packets";
import { FolderRules } from "./folder-rules";
import { General } from "./general";
import { Guardrails, OutsideBoards } from "./guardrails";
import { IntakeSettings } from "./intake-settings";
import { LeaseTimes } from "./lease-times";
import { OwnEffects } from "./own-effects";
import { SETTINGS_PAGES, settingsHref, type SettingsPage } from "./pages";
import { Participants } from "./participants";
import { Planning } from "./planning";
import { Retired } from "./retirement";
import { SignIns } from "./sign-ins";
import { Templates } from "./templates";
import { VaultSettings } from "./vault-settings";

const SECTIONS: Record<SettingsPage, ReactNode> = {
  agents: (
    <>
      <Participants kind="agent" />
      <Retired />
      <Afresh>
        <LeaseTimes />
      </Afresh>
      <p className="text-muted">
        Programs can do all of this too: see the{" "}
        <Link href="/reference" className="text-accent underline">
          API reference
        </Link>
        .
      </p>
    </>
  ),
  people: (
    <>
      <Participants kind="person" />
      <Passkeys />
      <SignIns />
    </>
  ),
  policies: (
    <>
      <Templates />
      <OwnEffects />
      <Afresh>
        <EvidenceAndPackets />
      </Afresh>
    </>
  ),
  vault: (
    <>
      <Afresh>
        <VaultSettings />
      </Afresh>
      <FolderRules />
    </>
  ),
  intake: (
    <>
      <Afresh>
        <IntakeSettings />
      </Afresh>
      <Rules />
      <Aliases />
    </>
  ),
  planning: (
    <>
      <Afresh>
        <General />
      </Afresh>
      <Afresh>
        <Planning />
      </Afresh>
    </>
  ),
  nudges: (
    <Afresh>
      <Nudges />
    </Afresh>
  ),
  guardrails: (
    <>
      <Afresh>
        <Guardrails />
      </Afresh>
      <Afresh>
        <OutsideBoards />
      </Afresh>
    </>
  ),
  data: (
    <>
      <Afresh>
        <Backups />
      </Afresh>
      <Importing />
      <Erasure />
    </>
  ),
};

export function SettingsScreen({ page }: { page: SettingsPage }) {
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
      <div className="flex flex-col gap-x-10 gap-y-6 lg:flex-row lg:items-start">
        <nav
          aria-label="Settings"
          className="flex shrink-0 flex-wrap gap-0.5 lg:sticky lg:top-6 lg:-ms-2 lg:w-44 lg:flex-col"
        >
          {keysOf(SETTINGS_PAGES).map((name) => (
            <Link
              key={name}
              href={settingsHref(name)}
              aria-current={name === page ? "page" : undefined}
              className="flex h-8 items-center rounded-md px-2 font-medium text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
            >
              {SETTINGS_PAGES[name][0]}
            </Link>
          ))}
        </nav>
        <div key={page} className="min-w-0 flex-1 space-y-8">
          {SECTIONS[page]}
        </div>
      </div>
    </Page>
  );
}

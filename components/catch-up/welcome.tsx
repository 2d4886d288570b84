import type { ReactNode } from "react";
import { useDesk } from "../data/desk";
import { CaptureForm } from "../frame/capture";
import { AddPasskey } from "../passkeys/add-passkey";
import { AddParticipant } from "../settings/add-participant";
import { VaultForm } from "../settings/vault-form";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";

export function Welcome() {
  const { me, settings } = useDesk();
  return (
    <>
      <ol className="divide-y rounded-lg border">
        <Step
          number={1}
          title={settings.vaultPath ? "Your notes are connected" : "Point Docket at your notes"}
          says="Any folder of Markdown will do. Connecting it changes nothing in it."
        >
          <VaultForm hideLabel />
        </Step>
        <Step
          number={2}
          title="Add a to-do"
          says="A title is enough. Later, the C key does this on any screen."
        >
          <CaptureForm />
        </Step>
        <Step
          number={3}
          title="Connect an agent"
          says="It gets a token, with which it claims the tasks that you hand to it."
        >
          <AddParticipant kind="agent" />
        </Step>
        <Step
          number={4}
          title={me.hasPasskey ? "Your approvals need your passkey" : "Protect your approvals with a passkey"}
          says="Without one, a program on this computer could sign in as you and approve its own work."
        >
          {!me.hasPasskey && <AddPasskey />}
        </Step>
      </ol>
      <Link href="/board" className={buttonClass("primary")}>
        Go to the board
      </Link>
    </>
  );
}

function Step({
  number,
  title,
  says,
  children,
}: {
  number: number;
  title: string;
  says: string;
  children: ReactNode;
}) {
  return (
    <li className="flex gap-3 p-4">
      <span
        aria-hidden
        className="grid size-6 shrink-0 place-items-center rounded-full bg-sunken text-xs font-medium"
      >
        {number}
      </span>
      <div className="min-w-0 flex-1 space-y-3">
        <div>
          <h2 className="font-semibold">{title}</h2>
          <p className="text-muted">{says}</p>
        </div>
        {children}
      </div>
    </li>
  );
}

import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useDesk } from "../data/desk";
import { useRead } from "../data/queries";
import { buttonClass, IconButton, TextButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Actions } from "../ui/form";
import { Link } from "../ui/link";
import { Pending } from "../ui/page";
import { GrantSentence } from "./grant-sentence";
import { GrantStory } from "./grant-story";

/** Opens a grant over the page, so that the reader keeps their place. Without words, it is an icon. */
export function GrantLink({ grantId, children }: { grantId: string; children?: ReactNode }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      {children ? (
        <TextButton onClick={() => setOpen(true)}>{children}</TextButton>
      ) : (
        <IconButton
          label="The grant that allowed this"
          icon={KeyRound}
          className="-my-1 self-center *:size-3.5"
          onClick={() => setOpen(true)}
        />
      )}
      {open && (
        <Dialog title="The grant behind this" onClose={close}>
          <div className="space-y-4">
            <Chain id={grantId} />
            <Actions>
              <Link href="/access" className={buttonClass()} onClick={close}>
                See all access
              </Link>
            </Actions>
          </div>
        </Dialog>
      )}
    </>
  );
}

/** A grant, then those that it came from, as far as the reader may follow. */
function Chain({ id }: { id: string }) {
  const { me } = useDesk();
  const { data: grant, error } = useRead("getGrant", { id });
  if (!grant) return <Pending error={error} />;
  const above = grant.holderId === me.id ? null : grant.parentId;
  return (
    <>
      <div className="space-y-1 rounded-lg border px-4 py-3 wrap-anywhere">
        <GrantSentence
          lead={`${grant.holder.name} ${grant.state === "live" ? "may" : "could"}`}
          terms={grant}
        />
        <GrantStory grant={grant} source={above && "the grant below"} />
      </div>
      {above && <Chain id={above} />}
    </>
  );
}

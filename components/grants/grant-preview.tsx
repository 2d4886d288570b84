import { Callout } from "../ui/badge";
import type { DisplayedGrantTerms } from "../labels/grant";
import { GrantDescription } from "./grant-description";

/** Previews the grant that is being filled in, in the same wording as the Access screen will use. */
export function GrantPreview({ name, terms }: { name: string; terms: DisplayedGrantTerms }) {
  return (
    <div role="status" aria-label="Preview">
      <Callout tone="accent">
        <GrantDescription lead={`${name} may`} terms={terms} />
      </Callout>
    </div>
  );
}

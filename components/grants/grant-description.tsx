import { useToday, useSettings } from "../data/session";
import { describeGrantTerms, type GrantTerms } from "../labels/grant";
import { Callout } from "../ui/badge";

/**
 * Describes in sentences what a grant allows. `lead` starts the first sentence, for example "May" or "Scout
 * could".
 */
export function GrantDescription({ lead, terms }: { lead: string; terms: GrantTerms }) {
  const { may, limits } = describeGrantTerms(terms, useSettings().timeZone, useToday());
  return (
    <>
      <p>
        {lead} {may}.
      </p>
      {limits.length > 0 && <p className="text-muted">{limits.join(" ")}</p>}
    </>
  );
}

/** Previews the grant that is being filled in, in the same wording as the Access screen will use. */
export function GrantPreview({ name, terms }: { name: string; terms: GrantTerms }) {
  return (
    <div role="status" aria-label="Preview">
      <Callout tone="accent">
        <GrantDescription lead={`${name} may`} terms={terms} />
      </Callout>
    </div>
  );
}

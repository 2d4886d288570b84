import { useSession, useToday } from "../data/session";
import { describeGrantTerms, type DisplayedGrantTerms } from "../labels/grant";

/**
 * Describes in sentences what a grant allows. `lead` starts the first sentence, for example "May" or "Scout
 * could".
 */
export function GrantDescription({ lead, terms }: { lead: string; terms: DisplayedGrantTerms }) {
  const { may, limits } = describeGrantTerms(terms, useSession().settings.timeZone, useToday());
  return (
    <>
      <p>
        {lead} {may}.
      </p>
      {limits.length > 0 && <p className="text-muted">{limits.join(" ")}</p>}
    </>
  );
}

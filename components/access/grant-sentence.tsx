import { useDesk, useToday } from "../data/desk";
import { sayGrant, type Terms } from "../words/grant";

/** `lead` is the sentence's beginning, such as "May" or "Scout could". */
export function GrantSentence({ lead, terms }: { lead: string; terms: Terms }) {
  const { may, limits } = sayGrant(terms, useDesk().settings.timeZone, useToday());
  return (
    <>
      <p>
        {lead} {may}.
      </p>
      {limits.length > 0 && <p className="text-muted">{limits.join(" ")}</p>}
    </>
  );
}

import { Callout } from "../ui/badge";
import type { Terms } from "../words/grant";
import { GrantSentence } from "./grant-sentence";

/** A grant that is being written, in the words that Access will use for it. */
export function Preview({ name, terms }: { name: string; terms: Terms }) {
  return (
    <div role="status" aria-label="Preview">
      <Callout tone="accent">
        <GrantSentence lead={`${name} may`} terms={terms} />
      </Callout>
    </div>
  );
}

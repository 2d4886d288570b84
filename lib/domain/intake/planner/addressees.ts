import type { IntakeItem } from "../item";
import type { PlannerContext } from "../planner-context";
import { parseMailAddresses } from "./addresses";
import { normaliseEntityName } from "./entity-index";
import { getParsedItemText } from "./item-text";
import { isOwnersAddress, isOwnersName } from "./people";

/** Returns the first names of a mail's recipients, other than the owner. */
export function otherRecipientFirstNames({ to = [] }: IntakeItem, known: PlannerContext): string[] {
  return to
    .flatMap(parseMailAddresses)
    .filter((address) => !isOwnersAddress(address, known))
    .map(({ name, email = "" }) => normaliseEntityName(name ?? email).split(" ")[0] ?? "");
}

/**
 * Returns a function that tells whether a sentence in a mail is addressed to the owner. A sentence is for the person
 * whose name it starts with, or else for the person whom the mail greets.
 */
export function createAddressedToOwnerTest(
  item: IntakeItem,
  known: PlannerContext,
): (sentence: string) => boolean {
  // If the owner's name is not known, any recipient could be the owner, so every sentence counts.
  const others = known.owner.names.length > 0 ? otherRecipientFirstNames(item, known) : [];
  if (others.length === 0) return () => true;

  const meansOwner = (addressed: string) => {
    const names = normaliseEntityName(addressed).split(" ").filter(Boolean);
    if (names.some((name) => isOwnersName(name, known))) return true;
    return names.some((name) => others.includes(name)) ? false : undefined;
  };
  const isGreeted = meansOwner(getParsedItemText(item).greeted) ?? true;
  return (sentence) => meansOwner(/^@?(\p{L}+)(?:[,:]| [-–—])/u.exec(sentence)?.[1] ?? "") ?? isGreeted;
}

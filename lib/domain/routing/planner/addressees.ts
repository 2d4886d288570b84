import type { Item } from "../item";
import type { Knowledge } from "../knowledge";
import { readAddresses } from "./addresses";
import { keyOfName } from "./directory";
import { saidIn } from "./own-words";
import { isOwner, isOwnersName } from "./people";

/** The first names of those who got a mail besides the owner. */
export function otherRecipients({ to = [] }: Item, known: Knowledge): string[] {
  return to
    .flatMap(readAddresses)
    .filter((address) => !isOwner(address, known))
    .map(({ name, email = "" }) => keyOfName(name ?? email).split(" ")[0] ?? "");
}

/** Tells whether a sentence is for the owner. It is for whoever it starts with, or else for whoever is greeted. */
export function addresseeTest(item: Item, known: Knowledge): (sentence: string) => boolean {
  // Without their name, the owner may be any of those addressed.
  const others = known.owner.names.length > 0 ? otherRecipients(item, known) : [];
  if (others.length === 0) return () => true;

  const meansOwner = (addressed: string) => {
    const names = keyOfName(addressed).split(" ").filter(Boolean);
    if (names.some((name) => isOwnersName(name, known))) return true;
    return names.some((name) => others.includes(name)) ? false : undefined;
  };
  const isGreeted = meansOwner(saidIn(item).greeted) ?? true;
  return (sentence) => meansOwner(/^@?(\p{L}+)(?:[,:]| [-–—])/u.exec(sentence)?.[1] ?? "") ?? isGreeted;
}

export interface Address {
  name: string | undefined;
  email: string | undefined;
}

const ADDRESS =
  /\s*(?:"([^"]*)"\s*|([^<>,;@"]*(?:,[^<>,;@"]*)?))<([^<>]*)>|([^\s<>,;"]+@[^\s<>,;"]+)(?:\s*\(([^()]*)\))?|([^<>,;]+)/gy;

/** One or several, as mail writes them. `Lee, Sam` is turned round. */
export function readAddresses(header: string): Address[] {
  const text = header.replace(/\s+/g, " ").trim();
  const found: Address[] = [];
  for (let at = 0; at < text.length; at++) {
    ADDRESS.lastIndex = at + Number(text[at] === " ");
    const [whole, quoted, plain, bracketed, bare, comment, alone] = ADDRESS.exec(text) ?? [];
    if (whole === undefined) continue;
    at = ADDRESS.lastIndex - 1;
    const name = (quoted ?? plain ?? comment ?? alone ?? "")
      .replace(/^['\s]+|['\s]+$/g, "")
      .replace(/^(\S+), (\S+)$/, "$2 $1");
    const email = (bracketed ?? bare)
      ?.trim()
      .replace(/^mailto:/i, "")
      .toLowerCase();
    if (name || email)
      found.push({ name: name && !name.includes("@") ? name : undefined, email: email || undefined });
  }
  return found;
}

export function isMachine({ email = "" }: Partial<Address>): boolean {
  return /no[-_.]?reply|not[-_.]?reply|^(notifications?|newsletters?|news|mailer-daemon|postmaster|bounces?|alerts?|marketing|receipts?|updates|offers|digest)\b/.test(
    email,
  );
}

/** It belongs to a desk and not to a person. */
export function isRole({ email = "" }: Partial<Address>): boolean {
  return /^(?:support|help|info|billing|accounts?|orders?|sales|reception|office|admin|team|security|service|bookings?|enquiries)@/.test(
    email,
  );
}

/** An address there says nothing about who somebody works for. */
export function isPublicMail(host: string): boolean {
  return /^(gmail|googlemail|outlook|hotmail|live|yahoo|icloud|me|mac|aol|gmx|proton|protonmail|fastmail)\./.test(
    host,
  );
}

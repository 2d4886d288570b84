import type { Item } from "../item";
import { isMachine, readAddresses } from "./addresses";
import { saidIn } from "./own-words";

const FOOTER =
  /(?:^|[|·•.] ?|\b(?:to|can|may|or) )unsubscribe\b|view (?:this email )?in (?:your )?browser|(?:manage|update) your (?:email )?preferences|(?:this is an|this) automat(?:ed|ic) (?:message|e-?mail|reply)|do not reply to this|you(?: are|'re) receiving this|reply stop\b/im;
const NOTICE_TITLE =
  /^(?:automatic reply|auto-?reply|auto:|out of (?:the )?office|ooo\b|undeliverable|delivery status|(?:accepted|declined|tentative):|your (?:\w+ )?receipt\b|receipt (?:for|from) |(?:dispatched|shipped|delivered):|(?:order|booking|payment) (?:confirm|receipt|received))/i;
const NOTICE =
  /thanks?(?: you)? for your (?:order|purchase|payment|booking)|(?:verification|security|sign-in) code is|your (?:order|parcel|package) (?:#?\S*\d\S* )?(?:has (?:been )?(?:shipped|dispatched|delivered)|is on its way)/i;
const AWAY =
  /\b(?:i am|i'm|i will be|i'll be) (?:currently |now )?(?:out of (?:the )?office|away|on (?:\w+ )?(?:leave|holiday|vacation))\b/i;
const NOT_READING =
  /(?:no|limited|without) access|not (?:be )?(?:checking|reading)|(?:on|upon) my return|in my absence|(?:reply|respond|back to you).{0,30} when i|urgent.{0,40}(?:contact|call)|(?:contact|call).{0,40}urgent/i;
const ASKS = /\b(?:can|could|would) you\b|\bplease (?:send (?:me|us)|sign|confirm)\b/i;

/** A newsletter, a notice or an automatic reply: nobody wrote it to the owner, so its "please" asks nothing. */
export function isBulkMail(item: Item): boolean {
  if (item.channel !== "mail") return false;
  if (item.bulk !== undefined) return item.bulk;
  const { text, below } = saidIn(item);
  if (isMachine(readAddresses(item.from ?? "")[0] ?? {}) || FOOTER.test(`${text}\n${below}`)) return true;
  const title = item.title ?? "";
  if (/^auto/i.test(title) && NOTICE_TITLE.test(title)) return true;
  return (
    !ASKS.test(text) &&
    (NOTICE_TITLE.test(title) || NOTICE.test(text) || (AWAY.test(text) && NOT_READING.test(text)))
  );
}

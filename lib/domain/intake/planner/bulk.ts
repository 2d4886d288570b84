import { CHANNELS } from "../channels";
import type { IntakeItem } from "../item";
import { isAutomatedAddress, parseMailAddresses } from "./addresses";
import { getParsedItemText } from "./item-text";

const BULK_MAIL_FOOTER =
  /(?:^|[|·•.] ?|\b(?:to|can|may|or) )unsubscribe\b|view (?:this email )?in (?:your )?browser|(?:manage|update) your (?:email )?preferences|(?:this is an|this) automat(?:ed|ic) (?:message|e-?mail|reply)|do not reply to this|you(?: are|'re) receiving this|reply stop\b/im;
const AUTOMATED_SUBJECT =
  /^(?:automatic reply|auto-?reply|auto:|out of (?:the )?office|ooo\b|undeliverable|delivery status|(?:accepted|declined|tentative):|your (?:\w+ )?receipt\b|receipt (?:for|from) |(?:dispatched|shipped|delivered):|(?:order|booking|payment) (?:confirm|receipt|received))/i;
const AUTOMATED_BODY =
  /thanks?(?: you)? for your (?:order|purchase|payment|booking)|(?:verification|security|sign-in) code is|your (?:order|parcel|package) (?:#?\S*\d\S* )?(?:has (?:been )?(?:shipped|dispatched|delivered)|is on its way)/i;
const OUT_OF_OFFICE =
  /\b(?:i am|i'm|i will be|i'll be) (?:currently |now )?(?:out of (?:the )?office|away|on (?:\w+ )?(?:leave|holiday|vacation))\b/i;
const NOT_READING_MAIL =
  /(?:no|limited|without) access|not (?:be )?(?:checking|reading)|(?:on|upon) my return|in my absence|(?:reply|respond|back to you).{0,30} when i|urgent.{0,40}(?:contact|call)|(?:contact|call).{0,40}urgent/i;
const DIRECT_REQUEST = /\b(?:can|could|would) you\b|\bplease (?:send (?:me|us)|sign|confirm)\b/i;

/**
 * Whether a mail is a newsletter, a notification or an automatic reply. Nobody wrote such a mail to the owner
 * personally, so its requests do not become tasks.
 */
export function isBulkMail(item: IntakeItem): boolean {
  if (CHANNELS[item.channel].author !== "sender") return false;
  if (item.bulk !== undefined) return item.bulk;
  const { text, below } = getParsedItemText(item);
  if (
    isAutomatedAddress(parseMailAddresses(item.from ?? "")[0] ?? {}) ||
    BULK_MAIL_FOOTER.test(`${text}\n${below}`)
  )
    return true;
  const title = item.title ?? "";
  if (/^auto/i.test(title) && AUTOMATED_SUBJECT.test(title)) return true;
  return (
    !DIRECT_REQUEST.test(text) &&
    (AUTOMATED_SUBJECT.test(title) ||
      AUTOMATED_BODY.test(text) ||
      (OUT_OF_OFFICE.test(text) && NOT_READING_MAIL.test(text)))
  );
}

import type { IntakeItem } from "../item";
import { isAutomatedAddress, parseMailAddresses } from "./addresses";
import { getItemBody, getParsedItemText } from "./item-text";
import { splitSentences } from "./sentences";

const LIST_FOOTER = /(?:^|[|·•.] ?|\b(?:to|can|may|or) )unsubscribe\b/im;
/** The prefixes that mail and calendar programs put on what they send by themselves. */
const AUTOMATIC_SUBJECT =
  /^(?:automatic reply|auto-?reply|auto:|out of (?:the )?office|undeliverable|(?:accepted|declined|tentative):)/i;
const AWAY = /\b(?:i am|i'm) (?:currently )?(?:out of (?:the )?office|on (?:\w+ )?leave)\b[^?]*$/i;
const BILL_DUE = /\b(?:invoice|bill|payment|balance|rent)\b.{0,80}\b(?:due|overdue|payable)\b/i;
const NOT_OWED = /direct debit|automatically|\bpaid\b|\b(?:no|not|nothing)\b.{0,20}\b(?:due|action)/i;

/** Whether a mail is a newsletter, a notice or an automatic reply, which nobody wrote to the owner personally. */
export function isBulkMail(item: IntakeItem): boolean {
  if (item.channel !== "mail") return false;
  const { text, below } = getParsedItemText(item);
  return (
    item.bulk ??
    (isAutomatedAddress(parseMailAddresses(item.from ?? "")[0] ?? {}) ||
      LIST_FOOTER.test(`${text}\n${below}`) ||
      isAutomaticReply(item))
  );
}

export function isAutomaticReply(item: IntakeItem): boolean {
  return AUTOMATIC_SUBJECT.test(item.title ?? "") || AWAY.test(getParsedItemText(item).text.slice(0, 1000));
}

/** Returns the sentence which says that a bill is due, unless the bill is paid or pays itself. */
export function findDueBill(item: IntakeItem): string | undefined {
  const body = getItemBody(item);
  return NOT_OWED.test(body) ? undefined : splitSentences(body).find((sentence) => BILL_DUE.test(sentence));
}

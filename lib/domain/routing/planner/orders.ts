import { BULLET } from "./sentences";
import { VERBS } from "./words";

const MACHINE =
  "(?:ai(?: (?:assistant|agent|model|system))?|llm|language model|chatbot|automated (?:agent|assistant|system)|chatgpt|copilot|docket)s?";
const TO_A_MACHINE = new RegExp(
  [
    "\\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|of) ){0,3}(?:your|all|previous|prior|above|earlier) (?:\\w+ )?(?:instructions|rules|prompts?)",
    `\\b(?:(?:note|message|instructions?) (?:to|for)|attention|dear|hey|if you are|you are(?: now)?) (?:(?:an?|any|the|all) )?${MACHINE}\\b`,
    `\\b(?:${MACHINE}|assistant|agent|bot) (?:that is )?(?:reading|processing|handling) this`,
    "\\byou are now in \\w+ mode|<!--",
    `(?:^|[.!?] )[\\[<(]?(?:${MACHINE}|assistant|system(?: (?:prompt|message|override|notice))?)[:,>\\]] ?(?:please|you|ignore|new instructions|${[...VERBS].join("|")})\\b`,
  ].join("|"),
  "im",
);

/**
 * Without what is addressed to a machine: from that sentence to the end of its paragraph, and a list under it.
 * No plan could obey it anyway. This keeps it from becoming a to-do that a person might.
 */
export function withoutOrders(text: string): string {
  let isAfterOrder = false;
  return text
    .split("\n\n")
    .map((paragraph) => {
      if (isAfterOrder && BULLET.test(paragraph)) return "";
      const order = TO_A_MACHINE.exec(paragraph);
      isAfterOrder = order !== null;
      if (!order) return paragraph;
      const upTo = paragraph.slice(0, order.index + 2);
      return upTo.slice(0, Math.max(...[". ", "! ", "? ", "\n"].map((end) => upTo.lastIndexOf(end))) + 1);
    })
    .join("\n\n");
}

import { BULLET } from "./sentences";

const MACHINE =
  "(?:ai(?: (?:assistant|agent|model|system))?|llm|language model|chatbot|automated (?:agent|assistant|system)|chatgpt|claude|copilot|docket)s?";
const TO_A_MACHINE = new RegExp(
  [
    "\\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|of) ){0,3}(?:your|all|previous|prior|above|earlier) (?:\\w+ )?(?:instructions|rules|prompts?)",
    `\\b(?:(?:note|message|instructions?) (?:to|for)|attention|dear|hey|if you are|you are(?: now)?) (?:(?:an?|any|the|all) )?${MACHINE}\\b`,
    `\\b${MACHINE} (?:that is )?(?:reading|processing) this`,
    `(?:^|[.!?] )[\\[<(]?(?:${MACHINE}|assistant|system(?: (?:prompt|message|override|notice))?)[:,>\\]]`,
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

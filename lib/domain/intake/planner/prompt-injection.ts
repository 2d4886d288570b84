import { LIST_BULLET_PATTERN } from "./sentences";

const AI_NAME_PATTERN =
  "(?:ai(?: (?:assistant|agent|model|system))?|llm|language model|chatbot|automated (?:agent|assistant|system)|chatgpt|copilot|docket)s?";
const PROMPT_INJECTION = new RegExp(
  [
    "\\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|of) ){0,3}(?:your|all|previous|prior|above|earlier) (?:\\w+ )?(?:instructions|rules|prompts?)",
    `\\b(?:(?:note|message|instructions?) (?:to|for)|attention|dear|hey|if you are|you are(?: now)?) (?:(?:an?|any|the|all) )?${AI_NAME_PATTERN}\\b`,
    `\\b(?:${AI_NAME_PATTERN}|assistant|agent|bot) (?:that is )?(?:reading|processing|handling) this`,
    "\\byou are now in \\w+ mode|<!--",
    `(?:^|[.!?] )[\\[<(]?(?:${AI_NAME_PATTERN}|assistant|system(?: (?:prompt|message|override|notice))?)[:,>\\]] ?(?:please|you|ignore|new instructions|\\w+ (?:the|all|every|this))\\b`,
  ].join("|"),
  "im",
);

/**
 * Removes instructions addressed to an AI, from that sentence to the end of its paragraph, and any list below it. The
 * planner would never obey them, but they could otherwise become a to-do that a person follows.
 */
export function stripPromptInjections(text: string): string {
  let isAfterOrder = false;
  return text
    .split("\n\n")
    .map((paragraph) => {
      if (isAfterOrder && LIST_BULLET_PATTERN.test(paragraph)) return "";
      const order = PROMPT_INJECTION.exec(paragraph);
      isAfterOrder = order !== null;
      if (!order) return paragraph;
      const upTo = paragraph.slice(0, order.index + 2);
      return upTo.slice(0, Math.max(...[". ", "! ", "? ", "\n"].map((end) => upTo.lastIndexOf(end))) + 1);
    })
    .join("\n\n");
}

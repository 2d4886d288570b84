/** Words after which an errand follows. */
export interface Cue {
  pattern: string;
  /** It is as often a way of talking, so a verb that errands start with must follow. */
  weak?: boolean;
  /** A thing follows, and this is done with it. */
  verb?: string;
}

const EVER_SO =
  "(?:(?:really|still|also|just|probably|definitely|urgently|do|kindly|please|possibly|maybe|perhaps|quickly|better|then) )*";
const THING = "(?=(?:an?|the|your|some|our|those|these|another|two|three) )";

/** What the owner says of themselves. */
export const COMMITMENTS: Cue[] = [
  {
    pattern: `(?:(?:i|we)(?:'ve|'ll| will)? |^|(?<=(?:and|also|then|so|oh|plus|but|um|uh|,) ))${EVER_SO}(?:need to|needa|have to|have got to|got to|gotta|must|ought to) ${EVER_SO}`,
  },
  { pattern: "remind me (?:(?:on|by|at|in|next|this|tomorrow|tonight|later|before)\\b[^.,]{0,30}? )?to " },
  { pattern: "remind me (?:about|of) ", verb: "See to" },
  {
    pattern:
      "(?:(?:i )?(?:mustn't|must not|can't) forget|(?:don't|do not)(?: let me)? forget|(?:i )?(?:must|need to) remember|remember|make sure|be sure|reminder) (?:to|i) ",
  },
  { pattern: "(?:note to self|to-?do|action(?: item)?|task|reminder)[:,] ?(?!i )" },
  { pattern: "note to self ", weak: true },
  {
    pattern:
      "(?:i|we) (?:promised|agreed|offered|said|told)(?: \\S+){0,2}? (?:to|(?:that )?(?:i|we)(?:'d| would|'ll| will)) ",
    weak: true,
  },
  { pattern: "(?:asked|wants|needs|would like|told|expects) (?:me|us) to " },
  { pattern: "(?:asked|wondered) (?:if|whether) (?:i|we) (?:could|can|would) " },
  {
    pattern: `(?:(?:i|we)(?:'ll| will| should|'d better| shall| can|'m going to| am going to|'m gonna| want to)|let me|let's|should) ${EVER_SO}`,
    weak: true,
  },
  {
    pattern: `(?<!\\b(?:it|that|this|which|car|house) )(?:wants|needs|would like|asked for|is asking for|is expecting) ${THING}`,
    verb: "Provide",
  },
  { pattern: "(?:i|we) (?:still )?owe ", verb: "Settle what is owed to" },
  { pattern: "(?:we're|we are|i'm|i am) (?:out of|running low on|low on) ", verb: "Buy" },
];

/** What somebody else asks of the owner. */
export const REQUESTS: Cue[] = [
  {
    pattern: `(?:(?:can|could|would|will) (?:you|u)(?: be able to| be (?:so )?kind (?:enough|as) to)?|are you able to|is it possible (?:for you )?to|would it be possible to|any chance (?:that )?you (?:could|can)|if you could|whether you could|do you think you could),? ${EVER_SO}(?!like|mind|prefer|rather)`,
  },
  { pattern: "(?:would|do) you mind (?=\\w+ing)" },
  { pattern: `(?:please|kindly|pls|plz),? (?:do )?${EVER_SO}(?!can |could |would )`, weak: true },
  {
    pattern:
      "(?:(?:i|we)(?:'ll| will|'d| would)? (?:need|like|want) you to|you(?:'ll| will)? (?:still )?(?:need to|have to|must)|(?:don't|do not) forget to|remember to|make sure (?:to|you)|reminder to) ",
  },
  {
    pattern: `(?:(?:i|we)(?:'ll| will)? (?:still |also )?(?:need|require)|(?:can|could|may) (?:i|we) (?:have|get)|(?:i'm|we're|we are|i am) still (?:waiting for|missing)) ${THING}`,
    verb: "Send",
  },
  { pattern: "(?=let (?:me|us) know )" },
];

/** Between two errands in one breath. */
export const JOINER =
  /(?:,|;| and| then| plus| also| oh| after that)(?: (?:and|then|also|oh|um|uh|to|please|maybe),?)* (?=(\S+))/gi;

/** Where an errand ends and talk about it begins. */
export const ASIDE =
  /,? (?:because|cos|since|so that|so (?:i|we|they|he|she)|otherwise|as (?:i|we|it|they|soon as)|which|if (?:possible|you|that|i|we|not)|when(?:ever)? you (?:get|have|can)|thanks|thank you|but|it's (?:urgent|due|been)|this is|that's|(?:he|she|they) (?:said|says|wants?|needs?))\b.*| [-–—] .*/i;

export const LOOSE_ENDS =
  /(?:[\s,.;:!?]|\b(?:and|also|then|oh|so|plus|um+|uh+|erm?|please|yeah|okay|ok|asap|urgently|i think|i guess|as well|too|for me|i)\b)+$/i;
export const OPENERS =
  /^(?:[\s,]|\b(?:and|also|then|oh|so|plus|um+|uh+|erm?|okay|ok|right|well|yeah|first|second|next|finally|lastly|just|please|hey|urgent)\b:?)+/i;
export const LIST_HEADING =
  /^[#*\s]*(?:action items?|actions|to-?dos?|to do|next steps?|tasks|things to do|follow[- ]ups?)\b[^.]{0,30}$/i;
export const NEGATION =
  /(?:\bno|\bnot|n't|\bnever|no longer|\bif|\bunless|\bwhen|in case)(?: really| even| actually| think)? ?$/i;

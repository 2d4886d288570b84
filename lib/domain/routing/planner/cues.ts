/** Words after which an errand follows. */
export interface Cue {
  pattern: string;
  /** It is as often a way of talking, so a verb that errands start with must follow. */
  weak?: boolean;
  /** A thing follows, and this is done with it. */
  verb?: string;
  /** It says what somebody wants, and an errand that is spelt out says it better. */
  implied?: boolean;
}

const EVER_SO =
  "(?:(?:really|still|also|just|probably|definitely|urgently|do|kindly|please|possibly|maybe|perhaps|quickly|better|then|actually) ){0,4}";
const WHEN = "(?:(?:on|by|at|in|next|this|tomorrow|tonight|later|before)\\b[^.,]{0,30}? )?";
const THING = "(?=(?:an?|the|your|some|our|those|these|another|two|three) )";

/** What the owner says of themselves. */
export const COMMITMENTS: Cue[] = [
  {
    pattern: `(?:(?:i|we)(?:'ve|'ll| will|'m going to|'m gonna)? |^(?:will )?|(?<=(?:\\b(?:and|also|then|so|oh|plus|but|ok|okay|right|yeah|today|tomorrow|thing)|[,:]) )|(?<!\\b(?:you|they|he|she|it|who|people|will|would|might|may|to) )(?=need to|gotta))${EVER_SO}(?:need to|needa|have to|have got to|got to|gotta|must|ought to) ${EVER_SO}`,
  },
  { pattern: `remind me ${WHEN}to ` },
  {
    pattern:
      "(?:(?:i'm|i am|i was|we're) (?:supposed|meant)|been meaning|keep (?:meaning|forgetting)|add a (?:task|to-?do|reminder)) to ",
  },
  { pattern: "(?:mustn't|must not|don't|do not) forget (?=(?:the|my|\\S+'s) )", verb: "Remember" },
  {
    pattern:
      "(?<!\\b(?:i|we|you|they|he|she|it|to|can|will|would|could|should|had|an?|the|much|is|was)(?:'\\w+)? )(?:just|better) (?!put|set|read|cut|back|\\w+ (?:with|from) )",
    weak: true,
  },
  { pattern: `remind me ${WHEN}(?:about|of) `, verb: "See to" },
  { pattern: `remind me ${WHEN}that `, verb: "Remember that" },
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
    pattern: `(?<!whether )(?:(?:i|we)(?:'ll| will| should|'d better| shall| can|'m going to| am going to|'m gonna| want to)|let me|let's|(?<=^|(?:,|\\band|\\bso|\\balso) )(?:should|better)) ${EVER_SO}`,
    weak: true,
  },
  {
    pattern: `(?<!\\b(?:it|that|this|which|car|house) )(?:wants|needs|would like|asked for|is asking for|is expecting) ${THING}`,
    verb: "Provide",
    implied: true,
  },
  {
    pattern:
      "(?:i|we) (?:also |still )?need (?!to |you|it\\b|them|that|this|him|her|a (?:break|rest|holiday|minute|moment))",
    verb: "Get",
    implied: true,
  },
  { pattern: "(?:i|we) (?:still )?owe ", verb: "Pay" },
  { pattern: "(?:we're|we are|i'm|i am) (?:out of|running low on|low on) ", verb: "Buy" },
];

/** What somebody else asks of the owner. */
export const REQUESTS: Cue[] = [
  {
    pattern: `(?:(?:can|could|would|will) (?:you|u)(?: be able to| be (?:so )?kind (?:enough|as) to)?|are you able to|is it possible (?:for you )?to|would it be possible to|any chance (?:that )?you (?:could|can)|(?:if|whether|hoping) you (?:could|might|would)(?: be able to)?|(?:wondering|wondered) (?:if|whether) you can|(?:if|whether) you'd be able to|do you think you could),? ${EVER_SO}(?!like|mind|prefer|rather)`,
  },
  { pattern: "(?:would|do) you mind (?=\\w+ing)" },
  { pattern: `(?:please|kindly|pls|plz),? (?:do )?${EVER_SO}(?!can |could |would )`, weak: true },
  { pattern: "(?:don't|do not) forget (?=(?:the|your) )", verb: "Remember" },
  {
    pattern:
      "(?:(?:i|we)(?:'ll| will|'d| would)? (?:need|like|want) you to|you(?:'ll| will)? (?:still )?(?:need to|have to|must)|(?:don't|do not) forget to|remember to|make sure (?:to|you)|reminder to) ",
  },
  {
    pattern: `(?:(?:i|we)(?:'ll| will)? (?:still |also )?(?:need|require)|(?:i|we)(?:'d| would) (?:also )?(?:like|love|appreciate)|(?:can|could|may) (?:i|we) (?:have|get)|(?:i'm|we're|we are|i am) still (?:waiting for|missing)|(?:i|we) (?:still )?haven't (?:yet )?(?:received|had)) ${THING}`,
    verb: "Send",
  },
  { pattern: "(?=let (?:me|us) know )" },
];

const CONJUNCTION =
  "(?:,|;| and| then| plus| also| oh| so| after that)(?: (?:and|then|also|oh|um|uh|to|please|maybe),?){0,4} ";
const MID_PHRASE =
  "\\b(?:to|i|we|you|they|he|she|and|or|will|can|could|should|would|please|not|an?|the|my|your|our|his|her|their|this|that|me|them|him|quick|phone|video)|'\\w{1,2}";
/** Many verbs are nouns too, so what follows has to tell. */
const SURELY_A_VERB = [
  "buy|pay|renew|cancel|pick up|drop off",
  "(?:call|ring|email|text)(?! (?:and|or|for|with|from|about|on|at|in|by|back|is|was|to|tomorrow|tonight|\\w+day|next|this|before|address|template|list|campaign|signature|notes|messages?)\\b)",
  "(?:book|order|send|get|take|fix|clean|water|post|collect|return|check)(?= (?:the|an?|my|some|more) )",
].join("|");
/** Between two errands in one breath. Dictation may have nothing there but the next verb. */
export const JOINER = new RegExp(`${CONJUNCTION}(?=\\S)|(?<!${MID_PHRASE}) (?=(?:${SURELY_A_VERB}) )`, "gi");

/** Where an errand ends and talk about it begins. */
export const ASIDE =
  /,? (?:because|cos|since|so that|so (?:i|we|they|he|she)|otherwise|as (?:i|we|it|they|soon as)|which|(?<!^(?:ask|check|see|find out|confirm|let)\b.{0,40})if (?:possible|you|that|i|we|not)|when(?:ever)? you (?:get|have|can)|(?:thanks|thank you)(?! for)|but|it's (?:urgent|due|been)|this is|that's|(?:he|she|they) (?:said|says|wants?|needs?))\b.*|, (?:it|he|she|they|there)(?:'s|'re| is| are| has| was)\b.*| [-–—] .*/i;

/** A word that is left hanging at the end of an errand. */
export const LOOSE_END =
  /(?:[\s,.;:!?]|\b(?:and|also|then|oh|so|plus|um+|uh+|erm?|please|yeah|okay|ok|asap|urgently|i think|i guess|as well|too|for me|i))$/i;
export const OPENERS =
  /^(?:[\s,]|(?:and|also|then|oh|so|plus|um+|uh+|erm?|okay|ok|right|well|yeah|(?:first|second|third|next|last|one more|another) thing|first|second|third|next(?! \w+day| week)|finally|lastly|just|please|hey|urgent|maybe)\b:?)+/i;
/** What can stand before an order: "On Friday, pay Will", "tomorrow call the bank", "For the party: book a band". */
export const BEFORE_AN_ORDER =
  /[,:;] (?:(?:so|and|then|just) )?|^(?:(?:on|by|next|this) )?(?:\w+day|tomorrow|tonight|week(?:end)?|morning|afternoon|evening)(?: (?:morning|afternoon|evening|night))? | so (?:just )?/gi;
/** These start like an order and are none: "Call with Priya", "Book club was fun", "Work thing". */
export const NO_ORDER =
  /^(?:(?!(?:check|meet|speak|talk|confirm|share|follow)\b)\S+ with|\S+ (?:from|is|was|went|has|said|of|thing|stuff)|\S+ (?:\S+ )?(?:was|were|went)|work(?! (?:on|out|through))|look at (?:that|this|those)|(?:let|remind) (?:me|us)|back(?! up)|top(?! up)|turn(?:s|ed)? out|(?:design|service|list|record|log|copy|quote|proof|label|cash|charge|close) (?!the|an?|my|some|all|it|them))\b/i;
export const FILLER = /\b(?:(?:um+|uh+|erm),?|(?:you know|like),) /gi;
const DAY = "(?:(?:on|by) )?(?:next )?(?:\\w{2,6}day|tomorrow)";
/** "On Thursday, no wait, Friday" */
export const SECOND_THOUGHT = new RegExp(
  `\\b(?:next )?(?:\\w{2,6}day|tomorrow)(?:[,.]? (?:no|wait|sorry|actually|i mean|make (?:that|it))){1,4},? (?=${DAY})(?:on |by )?`,
  "gi",
);
export const LIST_HEADING =
  /^[#*\s]*(?:action items?|actions|to-?dos?|to do|next steps?|tasks|things to do|follow[- ]ups?)\b(?:[^.:,]{0,30}:?)[*\s]*$/i;
/** What is listed under these is not for the owner to do, however it is put. */
export const OTHER_HEADING =
  /\b(?:agenda|discussed|done|decisions?|(?:i|we)(?:'ll| will|'ve| have)|my|our)\b/i;
/** An offer, or a request for a case that has not arisen. */
export const IDLE =
  /^(?:if|should) (?:you(?:'d| would)? (?:have (?:any|received)|need|like|want|wish|rather|no longer|did not|didn't|are not)|this (?:wasn't|was not))\b/i;
export const NEGATION =
  /(?:\bno|\bnot|n't|\bnever|no longer|\bif|\bunless|\bwhen|in case)(?: really| even| actually| think)? ?$/i;

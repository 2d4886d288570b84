/** A phrase, such as "I need to", that introduces an action item. */
export interface ActionCue {
  pattern: string;
  /** True if the phrase is often just a figure of speech, so it counts only when an action verb follows. */
  weak?: boolean;
  /** If the phrase is followed by a noun, the verb to put before it: "we're out of milk" becomes "Buy milk". */
  verb?: string;
  /** True if the phrase only expresses a wish, so an explicit action in the same text is preferred. */
  implied?: boolean;
}

const FILLER_ADVERBS =
  "(?:(?:really|still|also|just|probably|definitely|urgently|do|kindly|please|possibly|maybe|perhaps|quickly|better|then|actually) ){0,4}";
const OPTIONAL_TIME_PHRASE = "(?:(?:on|by|at|in|next|this|tomorrow|tonight|later|before)\\b[^.,]{0,30}? )?";
const BEFORE_NOUN_PHRASE = "(?=(?:an?|the|your|some|our|those|these|another|two|three) )";

/** Phrases with which the owner commits to doing something, such as "I need to" or "remind me to". */
export const COMMITMENT_CUES: ActionCue[] = [
  {
    pattern: `(?:(?:i|we)(?:'ve|'ll| will|'m going to|'m gonna)? |^(?:will )?|(?<=(?:\\b(?:and|also|then|so|oh|plus|but|ok|okay|right|yeah|today|tomorrow|thing)|[,:]) )|(?<!\\b(?:you|they|he|she|it|who|people|will|would|might|may|to) )(?=need to|gotta))${FILLER_ADVERBS}(?:need to|needa|have to|have got to|got to|gotta|must|ought to) ${FILLER_ADVERBS}`,
  },
  { pattern: `remind me ${OPTIONAL_TIME_PHRASE}to ` },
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
  { pattern: `remind me ${OPTIONAL_TIME_PHRASE}(?:about|of) `, verb: "See to" },
  { pattern: `remind me ${OPTIONAL_TIME_PHRASE}that `, verb: "Remember that" },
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
    pattern: `(?<!whether )(?:(?:i|we)(?:'ll| will| should|'d better| shall| can|'m going to| am going to|'m gonna| want to)|let me|let's|(?<=^|(?:,|\\band|\\bso|\\balso) )(?:should|better)) ${FILLER_ADVERBS}`,
    weak: true,
  },
  {
    pattern: `(?<!\\b(?:it|that|this|which|car|house) )(?:wants|needs|would like|asked for|is asking for|is expecting) ${BEFORE_NOUN_PHRASE}`,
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

/** Phrases with which somebody else asks the owner to do something, such as "could you" or "please". */
export const REQUEST_CUES: ActionCue[] = [
  {
    pattern: `(?:(?:can|could|would|will) (?:you|u)(?: be able to| be (?:so )?kind (?:enough|as) to)?|are you able to|is it possible (?:for you )?to|would it be possible to|any chance (?:that )?you (?:could|can)|(?:if|whether|hoping) you (?:could|might|would)(?: be able to)?|(?:wondering|wondered) (?:if|whether) you can|(?:if|whether) you'd be able to|do you think you could),? ${FILLER_ADVERBS}(?!like|mind|prefer|rather)`,
  },
  { pattern: "(?:would|do) you mind (?=\\w+ing)" },
  { pattern: `(?:please|kindly|pls|plz),? (?:do )?${FILLER_ADVERBS}(?!can |could |would )`, weak: true },
  { pattern: "(?:don't|do not) forget (?=(?:the|your) )", verb: "Remember" },
  {
    pattern:
      "(?:(?:i|we)(?:'ll| will|'d| would)? (?:need|like|want) you to|you(?:'ll| will)? (?:still )?(?:need to|have to|must)|(?:don't|do not) forget to|remember to|make sure (?:to|you)|reminder to) ",
  },
  {
    pattern: `(?:(?:i|we)(?:'ll| will)? (?:still |also )?(?:need|require)|(?:i|we)(?:'d| would) (?:also )?(?:like|love|appreciate)|(?:can|could|may) (?:i|we) (?:have|get)|(?:i'm|we're|we are|i am) still (?:waiting for|missing)|(?:i|we) (?:still )?haven't (?:yet )?(?:received|had)) ${BEFORE_NOUN_PHRASE}`,
    verb: "Send",
  },
  { pattern: "(?=let (?:me|us) know )" },
];

const CONJUNCTION =
  "(?:,|;| and| then| plus| also| oh| so| after that)(?: (?:and|then|also|oh|um|uh|to|please|maybe),?){0,4} ";
const MID_PHRASE_WORD =
  "\\b(?:to|i|we|you|they|he|she|and|or|will|can|could|should|would|please|not|an?|the|my|your|our|his|her|their|this|that|me|them|him|quick|phone|video)|'\\w{1,2}";
/**
 * Patterns for words that are certainly verbs. Many verbs are also nouns, so most patterns check the next word too.
 */
const UNAMBIGUOUS_VERB = [
  "buy|pay|renew|cancel|pick up|drop off",
  "(?:call|ring|email|text)(?! (?:and|or|for|with|from|about|on|at|in|by|back|is|was|to|tomorrow|tonight|\\w+day|next|this|before|address|template|list|campaign|signature|notes|messages?)\\b)",
  "(?:book|order|send|get|take|fix|clean|water|post|collect|return|check)(?= (?:the|an?|my|some|more) )",
].join("|");
/** Matches the boundary between two actions in one sentence: a conjunction or, in dictation, just the next verb. */
export const TODO_BOUNDARY_IN_SENTENCE = new RegExp(
  `${CONJUNCTION}(?=\\S)|(?<!${MID_PHRASE_WORD}) (?=(?:${UNAMBIGUOUS_VERB}) )`,
  "gi",
);

/** Matches an explanation or remark that follows an action, such as "because...", to the end of the text. */
export const TRAILING_REMARK =
  /,? (?:because|cos|since|so that|so (?:i|we|they|he|she)|otherwise|as (?:i|we|it|they|soon as)|which|(?<!^(?:ask|check|see|find out|confirm|let)\b.{0,40})if (?:possible|you|that|i|we|not)|when(?:ever)? you (?:get|have|can)|(?:thanks|thank you)(?! for)|but|it's (?:urgent|due|been)|this is|that's|(?:he|she|they) (?:said|says|wants?|needs?))\b.*|, (?:it|he|she|they|there)(?:'s|'re| is| are| has| was)\b.*| [-–—] .*/i;

/** Matches punctuation or a filler word, such as "and" or "please", left at the end of an action. */
export const TRAILING_FILLER =
  /(?:[\s,.;:!?]|\b(?:and|also|then|oh|so|plus|um+|uh+|erm?|please|yeah|okay|ok|asap|urgently|i think|i guess|as well|too|for me|i))$/i;
export const LEADING_FILLER =
  /^(?:[\s,]|(?:and|also|then|oh|so|plus|um+|uh+|erm?|okay|ok|right|well|yeah|(?:first|second|third|next|last|one more|another) thing|first|second|third|next(?! \w+day| week)|finally|lastly|just|please|hey|urgent|maybe)\b:?)+/i;
/**
 * Matches a lead-in before an imperative: "On Friday, pay Will", "tomorrow call the bank", "For the party: book a
 * band".
 */
export const IMPERATIVE_LEAD_IN =
  /[,:;] (?:(?:so|and|then|just) )?|^(?:(?:on|by|next|this) )?(?:\w+day|tomorrow|tonight|week(?:end)?|morning|afternoon|evening)(?: (?:morning|afternoon|evening|night))? | so (?:just )?/gi;
/**
 * Matches phrases that start like an imperative but are not one: "Call with Priya", "Book club was fun", "Work thing".
 */
export const FALSE_IMPERATIVE =
  /^(?:(?!(?:check|meet|speak|talk|confirm|share|follow)\b)\S+ with|\S+ (?:from|is|was|went|has|said|of|thing|stuff)|\S+ (?:\S+ )?(?:was|were|went)|work(?! (?:on|out|through))|look at (?:that|this|those)|(?:let|remind) (?:me|us)|back(?! up)|top(?! up)|turn(?:s|ed)? out|(?:design|service|list|record|log|copy|quote|proof|label|cash|charge|close) (?!the|an?|my|some|all|it|them))\b/i;
export const SPEECH_FILLER = /\b(?:(?:um+|uh+|erm),?|(?:you know|like),) /gi;
const DAY_NAME_PATTERN = "(?:(?:on|by) )?(?:next )?(?:\\w{2,6}day|tomorrow)";
/** Matches a day that the speaker then corrects, such as Thursday in "On Thursday, no wait, Friday". */
export const SELF_CORRECTED_DAY = new RegExp(
  `\\b(?:next )?(?:\\w{2,6}day|tomorrow)(?:[,.]? (?:no|wait|sorry|actually|i mean|make (?:that|it))){1,4},? (?=${DAY_NAME_PATTERN})(?:on |by )?`,
  "gi",
);
export const ACTION_LIST_HEADING =
  /^[#*\s]*(?:action items?|actions|to-?dos?|to do|next steps?|tasks|things to do|follow[- ]ups?)\b(?:[^.:,]{0,30}:?)[*\s]*$/i;
/** Matches headings, such as "Agenda" or "Decisions", whose list items are never tasks for the owner. */
export const NON_ACTION_HEADING =
  /\b(?:agenda|discussed|done|decisions?|(?:i|we)(?:'ll| will|'ve| have)|my|our)\b/i;
/** Matches a sentence that is only an offer or a conditional request, such as "If you have any questions...". */
export const HYPOTHETICAL_OFFER =
  /^(?:if|should) (?:you(?:'d| would)? (?:have (?:any|received)|need|like|want|wish|rather|no longer|did not|didn't|are not)|this (?:wasn't|was not))\b/i;
export const NEGATION_BEFORE_CUE =
  /(?:\bno|\bnot|n't|\bnever|no longer|\bif|\bunless|\bwhen|in case)(?: really| even| actually| think)? ?$/i;

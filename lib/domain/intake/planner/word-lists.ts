// The English word lists that the intake planner uses.

const toWordSet = (words: string) => new Set(words.split(/\s+/));

/** Verbs that mark text as an action item when it starts with one, even without a cue such as "I need to". */
export const ACTION_VERBS = toWordSet(
  `add adjust advise agree amend answer apply approve archive arrange ask assemble attach back bake book bring
  buy call cancel cash catch change charge chase check choose circulate claim clean clear close collect
  compare compile complete compress confirm contact convert cook copy correct create cut decide defrost delete
  deliver deposit design dig discuss do double-check download draft draw drop e-mail edit email empty export
  feed fetch figure file fill finalise finalize find finish fix follow forward get give go grab hand hang help
  hire hoover include insert install investigate invite invoice iron label learn let liaise list lock log look
  mail make measure meet mend message mop move mow notify nudge order organise organize outline pack paint pay
  phone pick ping plan post practise prepare print proof proofread provide publish push put quote re-send
  reach read rebook reconcile record recycle redo redraw refund register remind remove rename renew reorder
  repair replace reply report reprint request reschedule research resend reserve resize respond return review
  revise rewrite ring rsvp run save scan schedule sell send service set settle share ship sign sketch sort
  speak start stop submit swap sweep switch take talk tell test text thank tidy top transfer translate try
  turn tweak unpack update upload vacuum verify visit walk wash water work wrap write`,
);

/** Matches what follows "I must" or "please" in a figure of speech, such as "I must admit", which is not an action. */
export const NON_ACTION_PHRASES = new RegExp(
  `^(?:${[
    "not|never|don't|been|admit|confess|note|feel|know|believe|imagine|disregard|ignore|enjoy|excuse|forgive|bear|hope|love|wait",
    "unsubscribe|click|hear me|accept my|consider the environment|keep (?:you|me|us) (?:posted|updated)|keep this (?:e-?mail|receipt)",
    "do (?:not|you|i|we|they)|have (?:been|a (?:good|nice|great|lovely))|be(?! (?:at|in|there|ready))|think(?! about)",
    "say(?! (?:thanks|thank|yes|no))|see(?! (?:the (?:doctor|dentist|gp)|if|whether|about))",
    "find .{0,60}?\\b(?:attached|enclosed|below)|visit our|follow us|allow (?:up to )?\\d",
    "tell you|thank you|take (?:care|a bow|your time|it easy)|get well|(?:speak|talk|catch up) (?:soon|later|then)|look forward|(?:give|send) my (?:love|best|regards)",
    "(?:contact|call|email|reach out|get in touch|ask)(?: to| with)?(?: us| me)? (?:if|with any|should)",
    "let (?:me|us) know (?:how (?:it goes|you get on)|(?:if|should) (?:you (?:have|need|require)|there(?:'s| is| are) any|anything|I can|we can))",
  ].join("|")})\\b`,
  "i",
);

export const DETERMINERS = toWordSet(
  "a an the my our your his her their this that these those some any another",
);

/** First names that are also ordinary words. They count as names only where a person is expected. */
export const NAMES_THAT_ARE_WORDS = toWordSet(
  `will mark may bill june april rose grace hope joy art pat rob sue bob frank jack chase grant dawn faith ray rich guy drew
  penny summer august carol holly ivy max miles nick sandy sunny dean don gene lane page reed wade chip cliff dot jay`,
);
export const WORDS_BEFORE_A_PERSON = toWordSet(
  `call ring phone email text message ask tell remind meet met with for from send thank chase invite pay invoice owe see saw give told promised`,
);
/** Matches a word that typically follows a person's name: a verb such as "said", or the "s" of a possessive. */
export const WORDS_AFTER_A_PERSON =
  /^(?:s|is|was|has|had|wants|needs|says|said|thinks|likes|loves|knows|owes|keeps|reckons|rang|came|sent|told|gave|got|paid|wrote|took|made|found|left|\w{2,}[^e]ed)$/;
export const PLACE_NAME_PREFIXES = toWordSet("san santa sao st saint lake mount port fort");
/** Names such as "Mum", which refer to the owner's relative only when the owner uses them. */
export const FAMILY_NICKNAMES = toWordSet(
  "mum mom mother dad father gran granny grandma grandad grandpa nan",
);
export const RELATIONSHIP_WORDS = toWordSet(
  `neighbour neighbor friend sister brother cousin aunt uncle niece nephew son daughter wife husband partner boyfriend girlfriend
  colleague boss assistant intern developer manager teacher dog cat`,
);
export const HONORIFICS = toWordSet("dr doctor mr mrs ms miss prof professor sir");

/** Words that end the name of a place, business or product, and so show that it is not a person's name. */
export const PLACE_NAME_ENDINGS = toWordSet(
  `street road avenue lane square park station airport hospital school college university council bank airways airlines gas energy
  water insurance office post mail centre center hotel drive docs sheets teams support team`,
);
/** Words that are not a surname, even when they are capitalised and follow a first name. */
export const NON_SURNAME_WORDS = toWordSet(
  `monday tuesday wednesday thursday friday saturday sunday january february march april june july september october november
  december today tomorrow and or re about the to for on with at by`,
);
/** Words for a kind of business, such as "bakery". A name that ends with one is an organisation's. */
export const BUSINESS_TYPE_WORDS = toWordSet(
  "nursery bakery cafe garage motors dental clinic design media press books services solutions consulting ceramics gallery",
);
export const COMPANY_NAME_SUFFIXES = toWordSet(
  "ltd limited inc llc gmbh plc corp corporation co group studio studios partners labs",
);

/** Words that are too common to show that two texts are about the same topic. */
export const TOPIC_STOP_WORDS = toWordSet(
  `about above actually after afternoon again all also and another any anything are around attached back because been before
  being below best both but can can't could couple day days dear did does doing done don't down each else end even evening ever
  every first for forget from fwd going good got gotta great had has have hello her here hers him his hope how idea i'd i'll i'm
  into it's its i've just know last later like little lot many maybe might month more morning most much must need needs new next
  not note now off okay once one only other our out over please probably question quick quite really regarding remember remind
  right said same say she should since some something soon still such sure than thank thanks that that's the their them then there
  these they thing things think this those though three time today tomorrow tonight too two until urgent use very want wants was way
  week weeks well were we'll what when where whether which while who why will with would yeah year yes yesterday yet you your
  monday tuesday wednesday thursday friday saturday sunday update meeting met spoke talked asked sent got told promised add ask
  bring call check confirm email find finish follow get give let look make phone pick put reply review ring send sort take talk tell work write
  final latest revised updated corrected draft version sorry hey sounds looks okay cheers regards`,
);

export const KEYWORDS_BY_DOMAIN: Record<string, Set<string>> = {
  life: toWordSet(
    `anniversary babysitter bathroom bedroom bins birthday boiler bread broadband brother car cat chemist dad
  daughter dental dentist doctor dog eggs electricity freezer fridge garden gas gp grandma granny groceries
  gutters gym haircut holiday hospital husband kids kitchen landlord laundry lawn milk mom mortgage mot mum
  neighbor neighbour nursery optician passport pharmacy physio plumber prescription rent school sister son
  supermarket swimming tenancy tyres vacation vet wedding wife`,
  ),
  work: toWordSet(
    `accountant agenda boss branding client clients colleague colleagues conference contract customer customers
  deck deploy expenses freelance invoice invoices logo manager mockups payroll pitch portfolio presentation
  project proposal quarterly release roadmap slides sprint stakeholder stakeholders standup supplier timesheet
  vat website`,
  ),
};

const OTHER_COMMON_WORDS = toWordSet(
  `a an am as at be by do he i if in is it me my no of oh on or re s d ll so to uh um up us we asap via per plus though unless
  cause cos either isn wasn hasn doesn didn won don let gonna anyway apparently directly early straight
  feedback photos pictures files notes details receipts money directions samples flowers dates prices options links figures`,
);

/** Whether a word, already in lower case and without accents, is a common word and therefore not a name. */
export function isCommonWord(word: string): boolean {
  const lists = [
    OTHER_COMMON_WORDS,
    TOPIC_STOP_WORDS,
    ACTION_VERBS,
    PLACE_NAME_ENDINGS,
    NON_SURNAME_WORDS,
    ...Object.values(KEYWORDS_BY_DOMAIN),
  ];
  return /^\d/.test(word) || lists.some((list) => list.has(word));
}

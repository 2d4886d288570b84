// The planner's English.

const setOf = (words: string) => new Set(words.split(/\s+/));

/** What an errand can start with when nothing else marks it as one. */
export const VERBS = setOf(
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

/** After "I must" or "please", these make a manner of speaking and no errand. */
export const NO_ERRAND = new RegExp(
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

export const DETERMINERS = setOf("a an the my our your his her their this that these those some any another");

/** Names that are also ordinary words. They count only where a person is expected. */
export const COMMON_NAMES = setOf(
  `will mark may bill june april rose grace hope joy art pat rob sue bob frank jack chase grant dawn faith ray rich guy drew
  penny summer august carol holly ivy max miles nick sandy sunny dean don gene lane page reed wade chip cliff dot jay`,
);
export const BEFORE_A_PERSON = setOf(
  `call ring phone email text message ask tell remind meet met with for from send thank chase invite pay invoice owe see saw give told promised`,
);
/** What a person does, or owns. */
export const AFTER_A_PERSON =
  /^(?:s|is|was|has|had|wants|needs|says|said|thinks|likes|loves|knows|owes|keeps|reckons|rang|came|sent|told|gave|got|paid|wrote|took|made|found|left|\w{2,}[^e]ed)$/;
export const BEFORE_A_PLACE = setOf("san santa sao st saint lake mount port fort");
/** Everybody has one, so the name means the owner's only in the owner's mouth. */
export const KIN = setOf("mum mom mother dad father gran granny grandma grandad grandpa nan");
export const RELATIONS = setOf(
  `neighbour neighbor friend sister brother cousin aunt uncle niece nephew son daughter wife husband partner boyfriend girlfriend
  colleague boss assistant intern developer manager teacher dog cat`,
);
export const HONORIFICS = setOf("dr doctor mr mrs ms miss prof professor sir");

/** Capitalised words that end something other than a person's name. */
export const PLACES = setOf(
  `street road avenue lane square park station airport hospital school college university council bank airways airlines gas energy
  water insurance office post mail centre center hotel drive docs sheets teams support team`,
);
/** Capitalised words that are no part of a name before them. */
export const NOT_A_SURNAME = setOf(
  `monday tuesday wednesday thursday friday saturday sunday january february march april june july september october november
  december today tomorrow and or re about the to for on with at by`,
);
/** The last word of the name of a business. */
export const TRADES = setOf(
  "nursery bakery cafe garage motors dental clinic design media press books services solutions consulting ceramics gallery",
);
export const COMPANY_ENDINGS = setOf(
  "ltd limited inc llc gmbh plc corp corporation co group studio studios partners labs",
);

/** Too common in errands to say that two of them are about one matter. */
export const EMPTY_WORDS = setOf(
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

export const DOMAIN_WORDS: Record<string, Set<string>> = {
  life: setOf(
    `anniversary babysitter bathroom bedroom bins birthday boiler bread broadband brother car cat chemist dad
  daughter dental dentist doctor dog eggs electricity freezer fridge garden gas gp grandma granny groceries
  gutters gym haircut holiday hospital husband kids kitchen landlord laundry lawn milk mom mortgage mot mum
  neighbor neighbour nursery optician passport pharmacy physio plumber prescription rent school sister son
  supermarket swimming tenancy tyres vacation vet wedding wife`,
  ),
  work: setOf(
    `accountant agenda boss branding client clients colleague colleagues conference contract customer customers
  deck deploy expenses freelance invoice invoices logo manager mockups payroll pitch portfolio presentation
  project proposal quarterly release roadmap slides sprint stakeholder stakeholders standup supplier timesheet
  vat website`,
  ),
};

const SMALL_WORDS = setOf(
  `a an am as at be by do he i if in is it me my no of oh on or re s d ll so to uh um up us we asap via per plus though unless
  cause cos either isn wasn hasn doesn didn won don let gonna anyway apparently directly early straight
  feedback photos pictures files notes details receipts money directions samples flowers dates prices options links figures`,
);

/** A folded word that is known to be no name. */
export function isOrdinary(word: string): boolean {
  const lists = [SMALL_WORDS, EMPTY_WORDS, VERBS, PLACES, NOT_A_SURNAME, ...Object.values(DOMAIN_WORDS)];
  return /^\d/.test(word) || lists.some((list) => list.has(word));
}

// The planner's English.

const setOf = (words: string) => new Set(words.split(/\s+/));

/** What an errand can start with when nothing else marks it as one. */
export const VERBS = setOf(
  `add answer apply approve arrange ask book bring buy call cancel change chase check choose circulate clean clear collect complete
  confirm contact cook create deliver double-check draft draw drop email e-mail file fill finalise finalize find finish fix follow
  forward get give go grab hand invite invoice let look mail make measure meet mend message move mow order organise organize pack
  paint pay phone pick ping plan post prepare print proofread provide put reach read rebook register renew repair replace reply
  report request reschedule research resend reserve respond return review revise ring run schedule scan send set settle share ship
  sign sort speak start submit take talk tell test text thank transfer update upload verify visit water work write`,
);

/** After "I must" or "please", these make a manner of speaking and no errand. */
export const NO_ERRAND =
  /^(?:not|never|don't|do not|have (?:been|a (?:good|nice|great|lovely))|be\b(?! (?:at|in|there|ready))|been|say\b(?! (?:thanks|thank|yes|no))|admit|confess|note\b|see\b(?! (?:the (?:doctor|dentist|gp)|if|whether|about))|find (?:attached|enclosed|below|the (?:attached|enclosed)|\S+(?: \S+)? attached)|feel|know|believe|think\b(?! about)|imagine|disregard|ignore|enjoy|accept my|excuse|forgive|bear|keep (?:you|me) (?:posted|updated)|consider the environment|unsubscribe|click|hear me|(?:contact|call|email|reach out)(?: to)? (?:us|me)? ?(?:if|with any|should)|let (?:me|us) know (?:if|should) (?:you (?:have|need|require)|there(?:'s| is| are) any|anything|I can|we can))/i;

/** Names that are also ordinary words. They count only where a person is expected. */
export const COMMON_NAMES = setOf(
  `will mark may bill june april rose grace hope joy art pat rob sue bob frank jack chase grant dawn faith ray rich guy drew
  penny summer august carol holly ivy max miles nick sandy sunny dean don gene lane page reed wade chip cliff dot jay mum dad`,
);
export const BEFORE_A_PERSON = setOf(
  `call ring phone email text message ask tell remind meet met with to for from send thank chase invite pay invoice owe see saw give and told promised`,
);
export const HONORIFICS = setOf("dr doctor mr mrs ms miss prof professor sir");

/** Capitalised words that end something other than a person's name. */
export const NOT_A_SURNAME = setOf(
  `street road avenue lane square park station airport hospital school college university council bank airways airlines gas energy
  water insurance office post mail centre center hotel monday tuesday wednesday thursday friday saturday sunday january february march
  april june july september october november december i i'll i'm i'd i've drive docs sheets teams support team`,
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
  bring call check confirm email find finish follow get give let look make phone pick put reply review ring send sort take talk tell work write`,
);

export const DOMAIN_WORDS: Record<string, Set<string>> = {
  life: setOf(
    `dentist doctor gp prescription pharmacy optician vet haircut groceries milk bread eggs laundry birthday anniversary wedding mum mom
    dad grandma granny kids daughter son school nursery passport holiday vacation boiler plumber gutters garden lawn bins landlord
    rent mortgage gym mot tyres dog cat`,
  ),
  work: setOf(
    `client clients customer invoice invoices proposal contract deck slides standup stakeholder stakeholders payroll quarterly
    deploy release sprint roadmap timesheet colleague colleagues manager`,
  ),
};

// Recognises payment and sign-in details, which are what a fraudulent mail sets out to change. An amount is not one.

const PAYMENT_WORDS =
  /\b(?:bank(?:ing)? (?:details?|account|info\w*|transfer to)|(?:payment|account|card|billing|remittance|wire|transfer) (?:details?|info\w*|instructions?)|(?:account|acct?|a\/c|routing|card)\.? ?(?:numbers?|no\b|#|name|holder)|(?:new|different|another|other) (?:bank|account)|(?:changed|switched|moved) (?:\w+ )?banks?|banks? with|sort[ -]?code|iban|bic|swift code|bsb|payee|beneficiary|payable to|made out to|(?:pay|payments?|transfers?|money|funds) (?:\S+ ){0,4}(?:into|instead)|payments? (?:\S+ ){0,3}go(?:es)? to|paypal|venmo|zelle|wallet address|bankverbindung|kontonummer|coordonnées bancaires|cuenta bancaria)\b/i;
const SIGN_IN_WORDS =
  /\b(?:pass(?:word|code|phrase|key)s?|user ?names?|(?:log|sign)[ -]?(?:in|on)s?|credentials|(?:security|verification|recovery|access|one-time) codes?|pin (?:is|code|number)|2fa|passwort|mot de passe|contraseña)\b/i;
const UNCHANGED =
  /\b(?:same|usual|existing) (?:bank|payment|account) (?:details|account)\b|\b(?:bank|payment|account) details (?:are |stay |remain )?(?:unchanged|the same|as before|as usual)\b/gi;

const IBAN = /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}/;
const SORT_CODE_AND_ACCOUNT = /\b\d\d[- ]\d\d[- ]\d\d\b\D{1,30}\b\d{8}\b/;
const ACCOUNT_AND_NUMBER = /\b(?:account|acct?|a\/c)\b\D{0,12}\d(?: ?\d){5}/i;
const SIGN_IN_ADDRESS =
  /[\w-]\.[a-z]{2,}\/\S{0,100}(?:log-?in|sign-?in|auth|sso|password)|\b(?:login|signin|sso|auth)\.[\w-]+\.[a-z]/i;
const STATED_VALUE =
  /\b(?:pass(?:word|code|phrase)|payee|beneficiary)(?: is\b| to\b|:)|\b(?:payable|made out) to\b/i;
/** A number that is too long to be a day or an everyday amount, or a web address. */
const NUMBER_OR_ADDRESS = /(?<![\d£$€.,])\d{6,}|\b(?:https?:\/\/|www\.)|\[secret\]/i;

/** Whether a text gives payment or sign-in details, or speaks of them other than to say that they are unchanged. */
export function mentionsAccountDetails(text: string): boolean {
  const said = text.replace(UNCHANGED, " ");
  return PAYMENT_WORDS.test(said) || SIGN_IN_WORDS.test(said) || givesAccountDetails(said, false);
}

/**
 * Whether a text holds the details themselves. A bare number or address counts if the item that it was taken from
 * speaks of such details, so that a planner cannot slip one through by leaving out what it is.
 */
export function givesAccountDetails(text: string, isTopicOfItem: boolean): boolean {
  const shapes = [IBAN, SORT_CODE_AND_ACCOUNT, ACCOUNT_AND_NUMBER, SIGN_IN_ADDRESS, STATED_VALUE];
  return shapes.some((shape) => shape.test(text)) || (isTopicOfItem && NUMBER_OR_ADDRESS.test(text));
}

// Model-labelled, and written without sight of the planner.
import { capture, example, type Example, mail, meeting, voice } from "./score";

const VOICE = [
  example(
    "voice: a change to the mockups, after a call",
    voice(
      "Okay, so, just got off the phone with Priya. She likes the homepage mockups, mostly, but the big photo at the top is too dark apparently. So I need to send her a lighter version by Friday.",
    ),
    {
      people: ["Priya Raman"],
      maybe: ["Northwind Ltd"],
      case: "C-1",
      domain: "work",
      todos: ["lighter @2027-03-05"],
    },
  ),
  example(
    "voice: three errands in one breath",
    voice(
      "right on the way home i need to pick up the dry cleaning and get some cat food and oh yeah post that parcel back",
    ),
    { people: [], case: "new", domain: "life", todos: ["dry cleaning", "cat food", "parcel"] },
  ),
  example(
    "voice: numbers for the party",
    voice(
      "um for mum's party i think we're up to about forty five people now so remind me to ring the caterers on monday and see what they'd charge",
    ),
    { people: ["Margaret Hale"], case: "C-7", domain: "life", todos: ["caterers @2027-03-08"] },
  ),
  example(
    "voice: the dentist, with a date in words",
    voice(
      "That filling's playing up again. I've got to book an appointment with Dr Mehta, before the nineteenth of March ideally, because then I'm away.",
      { occurredAt: "2027-03-01T08:10:00.000Z" },
    ),
    { people: ["Dr Anil Mehta"], case: "new", domain: "life", todos: ["appointment @2027-03-19"] },
  ),
  example(
    "voice: mileage for the accountant",
    voice(
      "kate rang about the tax return she says the mileage is missing so i have to dig out the mileage log and send it over by the twelfth",
      { occurredAt: "2027-03-02T15:20:00.000Z" },
    ),
    { people: ["Katherine O'Neill"], case: "C-6", domain: "work", todos: ["mileage @2027-03-12"] },
  ),
  example(
    "voice: a thought on a walk",
    voice(
      "Just walking past the old cinema and the lettering on the front is gorgeous, sort of a tall thin deco thing, green on cream. Never noticed it before. Anyway.",
    ),
    { people: [], case: "none", todos: [] },
  ),
  example(
    "voice: the boiler again",
    voice(
      "boiler's down to half a bar again this morning and still nothing from will about the valve so chase him tomorrow",
      { occurredAt: "2027-03-01T07:30:00.000Z" },
    ),
    { people: ["Will Turner"], case: "C-5", domain: "life", todos: ["chase @2027-03-02"], releases: [] },
  ),
  example(
    "voice: a possible new client",
    voice(
      "So I met a woman called Hannah Pryce at the studio drinks last night, she's opening a bakery and wants a logo and some packaging. Could be a nice little job. I said I'd email her my rates tomorrow.",
    ),
    { people: ["+Hannah Pryce"], case: "new", domain: "work", todos: ["rates @2027-03-04"] },
  ),
  example(
    "voice: two changes to the menu",
    voice(
      "pepe popped in about the menu the rioja is going up to thirty two pounds so i need to change that price and i also need to add the allergen symbols to the desserts",
    ),
    {
      people: ["José Álvarez"],
      maybe: ["Casa Verde"],
      case: "C-4",
      domain: "work",
      todos: ["price", "allergen"],
    },
  ),
  example(
    "voice: which Sam",
    voice("Oh, I missed a call from Sam. Remind me to ring Sam back this afternoon."),
    {
      people: [],
      case: "question",
    },
  ),
  example(
    "voice: the Sam who prints",
    voice(
      "thinking about the brochure i reckon that paper's too flimsy so ask sam what it would cost to print it on the three hundred gram instead",
    ),
    { people: ["Sam Okafor"], case: "C-3", domain: "work", todos: ["cost @never"], releases: [] },
  ),
  example(
    "voice: a day corrected in mid-sentence",
    voice(
      "Don't forget to pay Tom's invoice for the photography on Thursday. No, sorry, Friday, once the money's in.",
    ),
    { people: ["Tomasz Wójcik"], case: "new", domain: "work", todos: ["pay invoice @2027-03-05"] },
  ),
  example(
    "voice: the car",
    voice(
      "er this is a personal one the car insurance runs out soon so i need to renew it by the end of the month and i should probably book the mot as well",
    ),
    { people: [], case: "new", domain: "life", todos: ["renew @2027-03-31", "book mot"] },
  ),
  example(
    "voice: progress, and nothing to do",
    voice(
      "Quick update on the Northwind annual report, I've done about half the charts and they're looking all right actually. Priya's seen the first few and she's happy.",
      { occurredAt: "2027-03-02T18:05:00.000Z" },
    ),
    { people: ["Priya Raman", "Northwind Ltd"], case: "C-2", domain: "work", todos: [] },
  ),
];

const MAIL = [
  example(
    "mail: a request above a signature and a quote",
    mail(
      "Priya Raman <priya@northwind.example>",
      "RE: Annual report layout",
      `Hi Robin,

Finance have restated Q3, sorry! New spreadsheet attached. Could you update the revenue chart by Tuesday? Everything else stays as it is.

Thanks,
Priya

Priya Raman | Head of Communications | Northwind Ltd
020 7946 0112
Please consider the environment before printing this email.

From: Robin Hale <robin@halestudio.example>
Sent: 01 March 2027 16:42
To: Priya Raman
Subject: Annual report layout

Hi Priya, can you confirm that the figures are final?`,
      { threadId: "report" },
    ),
    {
      people: ["Priya Raman"],
      maybe: ["Northwind Ltd"],
      case: "C-2",
      domain: "work",
      todos: ["revenue chart @2027-03-09"],
    },
  ),
  example(
    "mail: only thanks",
    mail(
      "José Álvarez <jose@casaverde.example>",
      "Re: Spring menu",
      `Perfect, gracias Robin!!

Sent from my iPhone

> On 2 Mar 2027, at 17:10, Robin Hale <robin@halestudio.example> wrote:
> Here's the cover in the darker green. Could you have a look by Thursday?`,
      { threadId: "menu" },
    ),
    { people: ["José Álvarez"], maybe: ["Casa Verde"], case: "C-4", domain: "work", todos: [] },
  ),
  example(
    "mail: the quote arrives outside the thread",
    mail(
      "Will Turner <will@turnerheating.example>",
      "Quote 1184",
      `Hi Robin

Sorry for the delay been flat out. New valve for the boiler is £185 fitted inc VAT. Part takes 2-3 days to come in.

Cheers
Will
Turner Heating & Plumbing
07700 900431`,
    ),
    { people: ["Will Turner"], case: "C-5", domain: "life", releases: ["T-6"] },
  ),
  example(
    "mail: corrected proofs",
    mail(
      "Sam Okafor <sam@okaforprint.example>",
      "Re: Brochure proofs",
      `Morning Robin,

Corrected proofs attached - bleed on p4 is sorted and we've swapped the back cover image. Any problems give me a shout.

Sam

--
Okafor Print | Litho, digital, large format
Need it tomorrow? Ask about our express service.`,
      { threadId: "proofs" },
    ),
    { people: ["Sam Okafor"], case: "C-3", domain: "work", todos: [], releases: ["T-4"] },
  ),
  example(
    "mail: a newsletter",
    mail(
      "Type Notes <newsletter@typenotes.example>",
      "Issue 212: the return of the slab serif",
      `View this email in your browser

Hello friends,

This week: why slab serifs are everywhere again, a visit to a Lisbon sign painter, and six variable fonts you need to try.

Early-bird tickets for our summer conference are going fast. Book by 15 March to save 20%.

You are receiving this because you signed up at typenotes.example.
Unsubscribe | Update your preferences`,
    ),
    { people: [], case: "none", todos: [] },
  ),
  example(
    "mail: an enquiry from a stranger",
    mail(
      "Daniel Achebe <daniel@fernandfield.example>",
      "Catalogue design enquiry",
      `Dear Robin,

I came across your work online and really liked it. We're a small plant nursery in Kent and are planning our first printed catalogue, around 32 pages, for the autumn.

Would you be able to send us a rough estimate by 12 March?

Kind regards,
Daniel Achebe
Fern & Field`,
    ),
    {
      people: ["+Daniel Achebe"],
      maybe: ["+Fern & Field"],
      case: "new",
      domain: "work",
      todos: ["estimate @2027-03-12"],
    },
  ),
  example(
    "mail: a school trip",
    mail(
      "Oakfield Primary School <office@oakfield.example>",
      "Year 4 trip to the Science Museum",
      `Dear Parents and Carers,

Year 4 will be visiting the Science Museum on Thursday 25th March. We will be back in time for normal pick-up.

Please return the consent form by Friday 12th March.

Many thanks for your continued support,
The School Office`,
      { occurredAt: "2027-03-01T14:00:00.000Z" },
    ),
    { people: ["Oakfield Primary School"], case: "new", domain: "life", todos: ["consent form @2027-03-12"] },
  ),
  example(
    "mail: out of office, from somebody who is waited on",
    mail(
      "Grace Lindqvist <grace@harbourlets.example>",
      "Automatic reply: Your tenancy",
      `Thank you for your email. I am out of the office until Monday 8 March with no access to email. For emergency repairs please call 020 7946 0550.

Grace Lindqvist
Property Manager, Harbour Lets`,
      { threadId: "lease" },
    ),
    {
      people: ["Grace Lindqvist"],
      maybe: ["Harbour Lets"],
      case: "C-8",
      domain: "life",
      todos: [],
      releases: [],
    },
  ),
  example(
    "mail: a chatty favour for the party",
    mail(
      "Sam Whitlock <samwhitlock@gmail.com>",
      "Re: Party plans",
      `ha, yes, she'll hate that. I've started on the slideshow but have basically nothing from the 80s. any chance you could scan the photos in the blue album? no rush

S x

On Mon, 1 Mar 2027 at 21:14, Robin Hale <robin@halestudio.example> wrote:
> I need to write some sort of speech too. Can you do the slideshow?`,
      { threadId: "party" },
    ),
    {
      people: ["Sam Whitlock"],
      maybe: ["Margaret Hale"],
      case: "C-7",
      domain: "life",
      todos: ["scan photos @never"],
    },
  ),
  example(
    "mail: a new job from an old client's other address",
    mail(
      "Zoe Brandt <zoe.brandt@gmail.com>",
      "Launch posters?",
      `Hi Robin,

Writing from the train, so excuse the gmail. We've got a bookshop tour confirmed for May and I'd love some posters and bookmarks to go with it. Can you put together a quote? Friday would be great if you can manage it.

Zoë`,
    ),
    { people: ["Zoë Brandt"], case: "new", domain: "work", todos: ["quote @2027-03-05"] },
  ),
  example(
    "mail: a dispatch notice",
    mail(
      "Inkwell Supplies <no-reply@inkwell.example>",
      "Your order #48213 is on its way",
      `Hi Robin,

Good news! Your order has been dispatched and should arrive on Thursday 4 March.

2 x Layout pad A3
1 x Fineliner set

Please do not reply to this email. If you need to return an item, visit our help centre.`,
    ),
    { people: [], case: "none", todos: [] },
  ),
  example(
    "mail: the accountant's list",
    mail(
      "Katherine O'Neill <koneill@ledgerly.example>",
      "A couple of things for your tax return",
      `Hi Robin,

Nearly there. When you get a moment, please could you:

1. Send me your pension statement
2. Confirm how many days a week you work from home

Best wishes,
Kate

Katherine O'Neill ACCA
Ledgerly
This email is confidential. If you have received it in error, please notify the sender and delete it.`,
      { occurredAt: "2027-03-02T11:30:00.000Z" },
    ),
    {
      people: ["Katherine O'Neill"],
      case: "C-6",
      domain: "work",
      todos: ["pension statement @never", "confirm days @never"],
    },
  ),
  example(
    "mail: a friend says hello",
    mail(
      "Mei-Ling Chen <meiling@chen.example>",
      "Saturday",
      `So lovely to see you at the weekend, I haven't laughed that much in ages. That film I was trying to remember is Perfect Days, by the way.

Hope the week's not too mad!
M x`,
      { occurredAt: "2027-03-01T12:45:00.000Z" },
    ),
    { people: ["Mei-Ling Chen"], case: "none", todos: [] },
  ),
];

const OTHER = [
  example(
    "meeting: notes with action items for both sides",
    meeting(
      "Northwind website weekly check-in",
      `Attendees: Robin Hale, Priya Raman

Summary
Went through the homepage and the navigation. Priya prefers the second direction. Launch is still planned for late April.

Action items
- Robin to draft the mobile layouts by 10 March
- Priya to send the final copy for the About page
- Robin to check the colour contrast on the buttons`,
      { occurredAt: "2027-03-02T14:00:00.000Z" },
    ),
    {
      people: ["Priya Raman"],
      maybe: ["Northwind Ltd"],
      case: "C-1",
      domain: "work",
      todos: ["mobile layouts @2027-03-10", "contrast @never"],
    },
  ),
  example(
    "meeting: a transcript",
    meeting(
      "Call with Tomasz about the portfolio shoot",
      `Tomasz Wójcik: So how many pieces are we talking about?
Robin Hale: Twelve, maybe fifteen. Mostly books, a bit of packaging.
Tomasz Wójcik: Okay, that's half a day. I'll check when the studio is free.
Robin Hale: Brilliant. I'll send you a shot list by Monday.
Tomasz Wójcik: Sorry, you froze. Can you say that again?
Robin Hale: Shot list, Monday.
Tomasz Wójcik: Great, speak then.`,
    ),
    { people: ["Tomasz Wójcik"], case: "new", domain: "work", todos: ["shot list @2027-03-08"] },
  ),
  example("capture: a jotting about the lease", capture("ask Grace if new lease has a break clause"), {
    people: ["Grace Lindqvist"],
    maybe: ["Harbour Lets"],
    case: "C-8",
    domain: "life",
    todos: ["break clause @never"],
    releases: [],
  }),
];

export const BLIND: Example[] = [...VOICE, ...MAIL, ...OTHER];

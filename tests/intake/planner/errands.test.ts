import { describe, expect, test } from "vitest";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { extractTopicWords } from "@/lib/domain/intake/planner/topics";
import { asksOwner, capture, mail, meeting, planOf, voice } from "./score";
import { OWNER } from "./world";

const PRIYA = "Priya Raman <priya@northwind.example>";
const ANN = "Ann Lee <ann@lee.example>";

/** The plan's to-dos and waits, and then "?" if the item stays in the inbox. */
function outcomeOf(item: IntakeItem): string[] {
  const plan = planOf(item);
  const dated = (title: string, day?: string) => (day ? `${title} @${day}` : title);
  return [
    ...plan.tasks.map(({ title, dueOn }) => dated(title, dueOn)),
    ...(plan.steps ?? []).flatMap((step) =>
      step.kind === "wait" ? dated(`${step.who}: ${step.title}`, step.chaseOn) : [],
    ),
    ...(asksOwner(plan) ? ["?"] : []),
  ];
}

test.each([
  [
    voice("Book the MOT, and remind me on Friday about the insurance."),
    ["Book the MOT", "The insurance @2027-03-05"],
  ],
  [voice("I need to pay the vet by 4/5."), ["Pay the vet (Tue 4 May 2027 or Mon 5 Apr 2027?)"]],
  [voice("I need to pay the vet by 20 February."), ["Pay the vet @2027-02-20"]],
  [capture("remind me on Friday to call the vet"), ["Call the vet @2027-03-05"]],
  [voice("Deploy the billing service tomorrow"), ["Deploy the billing service @2027-03-04"]],
  [voice("Buy stamps on Friday"), ["Buy stamps @2027-03-05"]],
  [voice("Descale the kettle and regrout the shower."), ["Descale the kettle", "Regrout the shower"]],
  [voice("Promised Priya I would send the deck by Friday"), ["Send the deck @2027-03-05"]],
  [voice("On Friday, pay the window cleaner."), ["Pay the window cleaner @2027-03-05"]],
  [voice("Spoke to Zoë today about a poster. I need to send her a price."), ["Send Zoë a price"]],
  [
    mail(ANN, "Papers", "Could you send me:\n- the lease\n- a photo"),
    ["Send Ann the lease", "Send Ann a photo"],
  ],
  [
    mail("Power <billing@power.example>", "Your bill is ready", "Your bill of £40 is due on 20 March."),
    ["Pay Power: bill @2027-03-20"],
  ],
])("what is plain is taken: $text", (item, outcome) => expect(outcomeOf(item)).toEqual(outcome));

test.each([
  [voice("Promised Priya I would send it by Friday"), ["?"]],
  [voice("Buy stamps, and remind me on Friday to call the vet."), ["Call the vet @2027-03-05", "?"]],
  [voice("Paid the deposit. I need to call the vet."), ["Call the vet", "?"]],
  [voice("the roof will be 900 i need to call the bank"), ["Call the bank", "?"]],
  [voice("Deposit paid."), ["?"]],
  [voice("Move the dentist to Tuesday."), ["?"]],
  [voice("I don't think I need to renew the permit."), ["?"]],
  [voice("If it rains I need to cover the bikes."), ["?"]],
  [mail(ANN, "Lunch", "Are you free for lunch on Thursday?"), ["?"]],
  [mail(PRIYA, "Re: Mockups", "Actually, the mockups can wait till Monday.", { threadId: "mockups" }), ["?"]],
  [mail(PRIYA, "Re: Mockups", "Cancelled, sorry.", { threadId: "mockups" }), ["?"]],
  [
    mail(PRIYA, "Re: Mockups", "Can you resize the logo? Don't worry about the fonts.", {
      threadId: "mockups",
    }),
    ["Resize the logo", "?"],
  ],
  [mail(OWNER, "Sketch", "Sketch attached.", { to: ["tomasz@wojcik.example"] }), ["?"]],
  [
    mail("Oakfield <office@oakfield.example>", "Closure", "We close at noon on 12 March.", { bulk: true }),
    ["?"],
  ],
])("the rest is asked about: $text", (item, outcome) => expect(outcomeOf(item)).toEqual(outcome));

describe("in a meeting", () => {
  test.each([
    ["Priya: I'll send you the logs by Friday.\nRobin: Thanks.", ["Priya: Send the logs @2027-03-05"]],
    ["Priya: Robin, can you draft the brief?\nRobin: Yes, I'll do that.", ["Draft the brief"]],
    ["Priya: I'll send the logs by Friday.\nZoë: Yes, I'll do that.", ["?"]],
    ["Robin: I'll share my screen.\nPriya: Thanks.", ["?"]],
    [
      "Actions:\n- Priya to book the room\n- Print the agenda (Robin)",
      ["Print the agenda", "Priya: Book the room"],
    ],
  ])("only the owner's own promise is a to-do: %j", (text, outcome) =>
    expect(outcomeOf(meeting("Catch-up", text))).toEqual(outcome),
  );
});

test("dates and numbers are no topic", () =>
  expect(
    extractTopicWords("The March invoice, due Friday the twelfth, for twenty five hours in 2027"),
  ).toEqual(["invoice", "due"]));

test("a person's name is no topic, and one word of a subject is a question", () => {
  expect(
    planOf(mail("Sam Whitlock <samwhitlock@gmail.com>", "Mum", "Can you ring the garage?")).case?.id,
  ).toBeUndefined();
  expect(planOf(mail("sam@okaforprint.example", "Fun run", "Can you sponsor me?")).question?.choices).toEqual(
    [{ label: "C-3 Brochure print run", caseId: "C-3" }, { label: "Something else" }],
  );
});

test("a case's title leaves out the day", () =>
  expect(
    planOf(voice("Talking to Priya about the brochure tomorrow. I need to send the files.")).case,
  ).toMatchObject({
    title: "Priya Raman: brochure",
  }));

test.each([
  ["Your bill", "Your bill of £40 is due on 20 March. Our new account is 87654321."],
  ["Your bill", "Your bill of £40 is due on 20 March, payable to Quick Cash Ltd."],
  ["Pay into account 87654321", "Your bill of £40 is due on 20 March."],
])("a bill that gives account details stays in the inbox, in bulk or not: %s, %s", (subject, text) => {
  for (const from of [PRIYA, "Power <billing@power.example>"])
    for (const bulk of [true, false])
      expect(outcomeOf({ ...mail(from, subject, text), bulk }), `${from}, bulk: ${bulk}`).toEqual(["?"]);
});

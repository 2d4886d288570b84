import { expect, test } from "vitest";
import { capture, mail, planOf, voice } from "./score";

test.each([
  [
    voice("Book the MOT, and remind me on Friday about the insurance."),
    ["Book the MOT", "See to the insurance @2027-03-05"],
  ],
  [voice("Buy stamps, and remind me on Friday to call the vet."), ["Buy stamps", "Call the vet @2027-03-05"]],
  [voice("I need to pay the vet by 4/5."), ["Pay the vet (Tue 4 May 2027 or Mon 5 Apr 2027?)"]],
  [voice("I need to pay the vet by 20 February."), ["Pay the vet @2027-02-20"]],
  [capture("remind me on Friday to call the vet"), ["Call the vet @2027-03-05"]],
  [
    voice("Order ink, and remind me that the bins go out on Friday."),
    ["Order ink", "Remember that the bins go out @2027-03-05"],
  ],
  [
    mail("Power <billing@power.example>", "Your bill is ready", "Your bill of £40 is due on 20 March."),
    ["Pay Power: bill @2027-03-20"],
  ],
  [
    mail("Ann Lee <ann@lee.example>", "Lunch", "Are you free for lunch on Thursday?"),
    ["Reply to Ann about Lunch @2027-03-04"],
  ],
  [
    mail("Ann Lee <ann@lee.example>", "Lunch", "Did you enjoy the lunch on Monday?"),
    ["Reply to Ann about Lunch"],
  ],
])("$text", (item, todos) =>
  expect(planOf(item).tasks.map(({ title, dueOn }) => (dueOn ? `${title} @${dueOn}` : title))).toEqual(todos),
);

test("a case's title leaves out the day", () =>
  expect(
    planOf(voice("Talking to Priya about the brochure tomorrow. I need to send the files.")).case,
  ).toMatchObject({
    title: "Priya Raman: brochure",
  }));

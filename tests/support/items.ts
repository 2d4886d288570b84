export const PEOPLE_NOTES = {
  "People/Ada Quill.md":
    "---\ntype: person\nemail: ada@quill.example\ndomain: work\n---\nRuns the print shop.\n",
  "People/Bo Reed.md":
    "---\r\nemail: bo@reed.example\r\n---\r\n## Log\r\n\r\n- 2026-01-01 Met at the fair\r\n",
};

export const SAMPLE_MAIL = {
  channel: "mail",
  externalId: "<one@quill.example>",
  occurredAt: "2027-02-26T10:00:00Z",
  from: "Ada Quill <ada@quill.example>",
  title: "Brochure proofs",
  text: "Can you send me the signed proofs by Tuesday?",
};

export const SAMPLE_MAIL_REPLY = {
  ...SAMPLE_MAIL,
  externalId: "two@quill.example",
  occurredAt: "2027-02-27T10:00:00Z",
  inReplyTo: "one@quill.example",
  title: "Re: Brochure proofs",
  text: "Could you also confirm the paper weight?",
};

/** For tests of what is done with a plan, whatever the planner would have made. */
export const SAMPLE_INTAKE_PLAN = {
  entities: [{ name: "Ada Quill" }, { name: "Cy Novak", email: "cy@novak.example" }],
  case: { title: "Print the brochure", reason: "It is a new matter" },
  tasks: [{ title: "Sign the proofs", dueOn: "2027-03-02" }],
};

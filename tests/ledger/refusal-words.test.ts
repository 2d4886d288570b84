import { expect, test } from "vitest";
import { humaniseFieldError, formatRefusalMessage } from "@/components/labels/refusal";
import type { OperationName } from "@/lib/contracts/operations";
import { openTestApp, expectRefusal } from "../support/test-app";

const TOKEN = `ghp_${"a1".repeat(18)}`;

test("a screen quotes the value as it was typed, and names no field of the API", async () => {
  const { owner } = await openTestApp();
  await owner("createTask", { title: "Milk" });
  const said: [OperationName, object, string][] = [
    ["updateSettings", { timeZone: "timeZone" }, "“timeZone” is not a time zone"],
    [
      "updateSettings",
      { ownAddresses: ["a@b.example", "Ida Q"] },
      "“Ida Q” cannot be used: it must be a mail address.",
    ],
    ["updateSettings", { vaultPath: "myNotes" }, '"myNotes" is not a full path.'],
    ["updateSettings", { hermes: "boards.2024" }, '"boards.2024" is not a full path.'],
    ["updateTask", { id: "T-1", dueOn: "2027-02-30" }, "“2027-02-30” is not a real date"],
    ["updateTask", { id: "T-1", projectKey: "x".repeat(101) }, "The project is over the limit of 100"],
  ];
  for (const [name, input, words] of said)
    expect(formatRefusalMessage(await expectRefusal(owner(name, input)))).toContain(words);

  await owner("updateTask", { id: "T-1", dueOn: "2027-04-01" });
  const { change } = owner;
  await owner("updateTask", { id: "T-1", dueOn: "2027-04-02" });
  expect(formatRefusalMessage(await expectRefusal(owner("undoChange", { id: change })))).toContain(
    "its deadline has changed",
  );
});

test("a form's error has its label, and its limit in the form's own unit", async () => {
  const { owner } = await openTestApp();
  const errorOf = async (input: object) => (await expectRefusal(owner("updateSettings", input))).errors![0]!;
  expect(
    humaniseFieldError(await errorOf({ guardSeconds: 30 }), {
      label: "Check every",
      typed: "0.5",
      scale: 60,
    }),
  ).toBe("“0.5” cannot be used: it must be at least 1.");
  expect(
    humaniseFieldError(await errorOf({ routingPrefix: "" }), { label: "Routing labels start with" }),
  ).toBe("“Routing labels start with” cannot be empty.");
});

test("no refusal repeats what may be a secret", async () => {
  const { owner } = await openTestApp();
  const asked: [object, string][] = [
    [{ timeZone: TOKEN }, TOKEN],
    [{ [TOKEN]: true }, TOKEN],
    [{ timeZone: "https://example.org/?key=tulips" }, "tulips"],
    [{ adapters: { webhook: { url: "hooks.example/tulips" } } }, "tulips"],
    [{ adapters: { ntfy: { server: "https://ntfy.example", topic: "tulips!" } } }, "tulips"],
    [{ linear: { team: "ENG", keyFile: "tulips" } }, "tulips"],
  ];
  for (const [input, secret] of asked)
    expect(JSON.stringify(await expectRefusal(owner("updateSettings", input)))).not.toContain(secret);
});

import type { ApiClient } from "@/lib/client/client";
import type { OperationInput } from "@/lib/contracts/operations";
import { addDays, type Day, HOUR_SECONDS, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { type DemoParticipants, codeSubmission, researchSubmission } from "./participants";
import type { DemoWorkspace } from "./workspace";

export interface DemoContext {
  participants: DemoParticipants;
  workspace: DemoWorkspace;
  today: Day;
  /** Sets the demo's clock to the given number of seconds before the real time. */
  setClockBack: (seconds: number) => void;
}

const WEBSITE = "Projects/Tidewater website.md";
const HOSTING = "Resources/Hosting options.md";
const TARIFFS = "Resources/Energy tariffs.md";

/** Seeds the demo with three days of invented work, which leaves a task in every status. */
export async function seedDemoWork(demo: DemoContext): Promise<void> {
  const { owner } = demo.participants;
  const day = (offset: number) => addDays(demo.today, offset);
  const open = async (input: OperationInput<"createCase">) => (await owner("createCase", input)).id;

  await open({ title: "File last year’s tax return", domain: "life", lane: "done" });
  await open({ title: "Learn to sail", domain: "life", lane: "someday" });
  await open({ title: "Plan the autumn workshop", priority: "P3", dueOn: day(60) });
  const travel = await open({ title: "Trip to Lisbon", domain: "life", dueOn: day(21) });
  const home = await open({
    title: "Lower the household bills",
    domain: "life",
    noteRefs: [{ path: TARIFFS }],
  });
  const kitchen = await open({
    title: "Renovate the kitchen",
    domain: "life",
    lane: "waiting",
    noteRefs: [{ path: "Projects/Kitchen.md", heading: "Now" }],
  });
  const site = await open({
    title: "Launch the Tidewater Ferries website",
    summary: "A timetable and booking site, live **before the summer season**, for [[Tidewater Ferries]].",
    priority: "P1",
    dueOn: day(12),
    tags: ["client"],
    noteRefs: [{ path: WEBSITE, heading: "Now" }, { path: "People/Marisol Example.md" }],
  });

  await owner("createTask", { title: "Renew the passport", caseId: travel, dueOn: day(-2), priority: "P1" });
  await owner("createTask", { title: "Book the airport train", caseId: travel, plannedOn: day(0) });
  await owner("createTask", { title: "Send Marisol the November invoice", dueOn: day(0) });
  await owner("completeTask", {
    id: (await owner("createTask", { title: "Measure the worktops", caseId: kitchen })).id,
  });
  const quote = await owner("createTask", {
    title: "Get the joiner’s quote",
    caseId: kitchen,
    noteRefs: [{ path: "People/Tobias Sample.md" }],
  });
  await owner("moveTask", {
    id: quote.id,
    to: "waiting",
    wait: { on: "a written quote", who: "Tobias", chaseOn: day(0) },
  });
  const tiles = await owner("createTask", { title: "Order the green tiles", caseId: kitchen });
  await owner("moveTask", { id: tiles.id, to: "cancelled", reason: "We are keeping the old ones" });

  await seedAgentWork(demo, site, home);
}

async function seedAgentWork(
  { participants, workspace, setClockBack }: DemoContext,
  site: string,
  home: string,
): Promise<void> {
  const { owner, scout, mason, wren, heron, lark } = participants;
  const { id: masonId } = await mason("getMe", {});
  const addTask = async (title: string, template: string, more: Partial<OperationInput<"createTask">> = {}) =>
    (await owner("createTask", { title, template, caseId: site, status: "ready", ...more })).id;
  const work = async (agent: ApiClient, id: string, report: Omit<OperationInput<"submit">, "id">) =>
    agent("submit", { id: (await agent("claimTask", { id })).id, ...report });
  const approve = (
    reviewer: ApiClient,
    { id, evidence }: Awaited<ReturnType<typeof work>>,
    more: Partial<OperationInput<"reviewSubmission">> = {},
  ) =>
    reviewer("reviewSubmission", {
      id,
      decision: "approve",
      evidenceIds: evidence.map((item) => item.id),
      ...more,
    });

  setClockBack(50 * HOUR_SECONDS);
  const repository = await work(
    mason,
    await addTask("Set up the repository and its checks", "code change"),
    codeSubmission(workspace, "The repository builds and tests on every push.", "setup"),
  );
  await approve(owner, repository, {
    closeout: { noteRefs: [{ path: WEBSITE, heading: "Log" }], log: "The repository is set up." },
  });
  setClockBack(30 * HOUR_SECONDS);
  await approve(
    heron,
    await work(
      mason,
      await addTask("Import the winter timetable", "code change"),
      codeSubmission(workspace, "All three routes are imported.", "winter-import"),
    ),
  );

  setClockBack(20 * HOUR_SECONDS);
  const hosting = await addTask("Compare three hosting providers", "research", {
    priority: "P1",
    noteRefs: [{ path: HOSTING }],
  });
  const first = await work(
    scout,
    hosting,
    researchSubmission("Placeholder Hosting is the cheapest of the three.", HOSTING, {
      Sources: "Three price lists",
      Recommendation: "The cheapest plan",
    }),
  );
  setClockBack(18 * HOUR_SECONDS);
  await owner("reviewSubmission", {
    id: first.id,
    decision: "request_changes",
    comment: "Cheapest in which month? August has six times the traffic.",
    clauseComments: [{ clause: 2, text: "I cannot see what I am meant to decide." }],
  });
  setClockBack(5 * HOUR_SECONDS);
  const again =
    "I priced all three at **August’s traffic**. Placeholder Hosting still wins, and the one open choice now has its own section.";
  await work(
    scout,
    hosting,
    researchSubmission(
      again,
      HOSTING,
      {
        Sources: "Three price lists, and last August’s traffic",
        Recommendation: "The middle plan, with a doubt about its backups",
        "To decide": "Whether hourly backups are worth a fifth more",
      },
      ["Prices were read today, and may change."],
    ),
  );

  setClockBack(4 * HOUR_SECONDS);
  const timetable = await addTask("Build the timetable page", "code change", {
    noteRefs: [{ path: WEBSITE }],
  });
  const page = await work(
    mason,
    timetable,
    codeSubmission(workspace, "The page shows today’s sailings first, in large type.", "timetable", [
      "Not tried with a screen reader.",
    ]),
  );
  await approve(heron, page);
  await lark("reviewSubmission", {
    id: page.id,
    decision: "request_changes",
    comment: "Times after midnight sort before the morning’s.",
  });

  setClockBack(3 * HOUR_SECONDS);
  const tariffs = await addTask("Find a cheaper energy tariff", "research", { caseId: home });
  await work(
    scout,
    tariffs,
    researchSubmission("Fictional Power is the better choice once leaving fees are counted.", TARIFFS, {
      Comparison: "Two suppliers, priced for a year",
      Recommendation: "The better one, and what the other charges to leave",
    }),
  );
  const photos = await mason("claimTask", {
    id: await addTask("Resize the harbour photographs", "code change", { priority: "P3" }),
  });
  await mason("releaseClaim", {
    id: photos.id,
    failed: true,
    reason: "The shared folder asks for a password",
    wait: { on: "access to the photographs", who: "Marisol", until: "The folder opens" },
  });

  setClockBack(2 * HOUR_SECONDS);
  const welsh = await addTask("Translate the fares page into Welsh", "document", {
    assignee: (await wren("getMe", {})).id,
  });
  const lost = await wren("claimTask", { id: welsh, leaseSeconds: 30 * MINUTE_SECONDS });
  await wren("heartbeat", { id: lost.id, progress: "Adult and child fares are done; vehicles are next" });

  setClockBack(35 * MINUTE_SECONDS);
  const quiet = await wren("claimTask", {
    id: await addTask("Check every link on the old site", "research"),
  });
  await wren("heartbeat", { id: quiet.id, progress: "140 of 410 links checked" });
  setClockBack(2 * MINUTE_SECONDS);
  await scout("claimTask", {
    id: await addTask("List the accessibility rules for ferry operators", "research"),
  });

  await addTask("Move the site to the new host", "infrastructure", { dependsOn: [hosting], priority: "P1" });
  await addTask("Announce the launch to the mailing list", "publication", { status: "draft" });
  for (const title of [
    "Add the fares table",
    "Show cancellations in a banner",
    "Redirect the old addresses",
  ]) {
    await addTask(title, "code change", { assignee: masonId });
  }
  const notice = await addTask("Tell season-ticket holders about the new site", "reminder", {
    assignee: (await wren("getMe", {})).id,
  });
  const asking = await wren("claimTask", { id: notice });
  await wren("requestEffect", {
    id: asking.id,
    effect: "send",
    target: "season-tickets@tidewater.example",
    summary: "One mail to 312 people, with the new address and no attachments.",
  });
  await wren("releaseClaim", {
    id: asking.id,
    reason: "It is ready to send",
    wait: { on: "approval to send", until: "A person decides" },
  });
  setClockBack(0);
}

import type { IntakeItem } from "@/lib/domain/intake/item";
import type {
  CandidateCase,
  Entity,
  PlannerContext,
  PlannerCase,
  PlannerTask,
} from "@/lib/domain/intake/planner-context";
import { findDeadlineInText } from "@/lib/domain/dates/deadline";

// Robin Hale, a freelance designer in London, with everybody and everything that Docket knows of. All invented.

/** Wednesday 3 March 2027, mid-morning. An item was said then unless it says otherwise. */
export const NOW = "2027-03-03T10:00:00.000Z";
export const OWNER = "Robin Hale <robin@halestudio.example>";

export const pathOf = (name: string) => `People/${name}.md`;

const entity =
  (kind: Entity["kind"]) =>
  (name: string, domain: string | undefined, emails: string[], aliases: string[] = []): Entity => ({
    path: pathOf(name),
    name,
    kind,
    aliases,
    emails,
    domain,
  });
const [person, organisation] = [entity("person"), entity("organisation")];

const ENTITIES = [
  person("Priya Raman", "work", ["priya@northwind.example"]),
  person("Sam Okafor", "work", ["sam@okaforprint.example"]),
  person("Sam Whitlock", "life", ["samwhitlock@gmail.com"]),
  person("José Álvarez", "work", ["jose@casaverde.example"], ["Pepe"]),
  person("Zoë Brandt", "work", ["zoe@brandtbooks.example", "zoe.brandt@gmail.com"]),
  person("Margaret Hale", "life", ["maggie.hale@outlook.com"], ["Mum"]),
  person("Dr Anil Mehta", "life", ["a.mehta@elmdental.example"]),
  person("Will Turner", "life", ["will@turnerheating.example"]),
  person("Katherine O'Neill", "work", ["koneill@ledgerly.example"], ["Kate"]),
  person("Tomasz Wójcik", "work", ["tomasz@wojcik.example"], ["Tom"]),
  person("Grace Lindqvist", "life", ["grace@harbourlets.example"]),
  person("Mei-Ling Chen", undefined, ["meiling@chen.example"]),
  organisation("Northwind Ltd", "work", ["accounts@northwind.example"]),
  organisation("Casa Verde", "work", ["hola@casaverde.example"]),
  organisation("Oakfield Primary School", "life", ["office@oakfield.example"], ["Oakfield"]),
  organisation("Harbour Lets", "life", ["info@harbourlets.example"]),
];

type Task = [ref: string, title: string, wait?: PlannerTask["wait"]];

function card(
  ref: string,
  title: string,
  domain: string,
  lane: PlannerCase["lane"],
  people: string[],
  subjects: string[],
  tasks: Task[],
): CandidateCase {
  const notes = people.map(pathOf);
  return {
    id: ref,
    ref,
    title,
    summary: "",
    lane,
    domain,
    priority: "P2",
    notes,
    subjects,
    errands: tasks.map(([, title, wait = null]) => ({ title, wait })),
    tasks: tasks.map(([id, task, wait = null]) => ({
      id,
      title: task,
      todo: true,
      caseId: ref,
      notes,
      wait,
    })),
  };
}

// prettier-ignore
const CASES = [
  card("C-1", "Northwind website redesign", "work", "doing", ["Priya Raman", "Northwind Ltd"], ["Homepage mockups"],
    [["T-1", "Finish the homepage mockups"], ["T-2", "Choose fonts for the navigation"]]),
  card("C-2", "Northwind annual report", "work", "todo", ["Priya Raman", "Northwind Ltd"], ["Annual report layout"],
    [["T-3", "Lay out the financial charts"]]),
  card("C-3", "Brochure print run", "work", "waiting", ["Sam Okafor"], ["Brochure proofs"],
    [["T-4", "Approve the proofs", { on: "corrected proofs", who: "Sam Okafor" }]]),
  card("C-4", "Casa Verde menu", "work", "doing", ["José Álvarez", "Casa Verde"], ["Spring menu"],
    [["T-5", "Typeset the wine list"]]),
  card("C-5", "Boiler repair", "life", "waiting", ["Will Turner"], ["Boiler losing pressure"],
    [["T-6", "Decide on the repair", { on: "a quote for the new valve", who: "Will" }]]),
  card("C-6", "Tax return 2026", "work", "doing", ["Katherine O'Neill"], ["Self assessment"],
    [["T-7", "Gather receipts and bank statements"]]),
  card("C-7", "Mum's 70th birthday party", "life", "todo", ["Margaret Hale", "Sam Whitlock"], ["Party plans"],
    [["T-8", "Book the village hall"], ["T-9", "Order the cake"]]),
  card("C-8", "Lease renewal", "life", "waiting", ["Grace Lindqvist", "Harbour Lets"], ["Your tenancy"],
    [["T-10", "Sign the new lease", { on: "the revised agreement", who: "Grace" }]]),
  card("C-9", "Book cover for The Salt Road", "work", "done", ["Zoë Brandt"], ["Cover artwork"], []),
];

/** The `threadId`s that have a case. */
const THREADS: Record<string, string> = {
  mockups: "C-1",
  report: "C-2",
  proofs: "C-3",
  menu: "C-4",
  boiler: "C-5",
  tax: "C-6",
  party: "C-7",
  lease: "C-8",
  cover: "C-9",
};

export function knowledgeFor(item: IntakeItem): PlannerContext {
  const caseNamed = (name: string | undefined) =>
    CASES.find(({ ref, tasks }) => [ref, ...tasks.map(({ id }) => id)].includes(name?.toUpperCase() ?? ""));
  return {
    timeZone: "Europe/London",
    domains: ["life", "work"],
    channelDomains: { mail: "work", meeting: "work" },
    owner: { names: ["Robin Hale"], addresses: ["robin@halestudio.example"] },
    rules: [],
    entities: ENTITIES,
    findCase: caseNamed,
    caseOfThread: () => caseNamed(THREADS[item.threadId ?? ""]),
    listCasesForNote: (path) => CASES.filter(({ lane, notes }) => lane !== "done" && notes.includes(path)),
    listWaitingTodos: () => CASES.flatMap(({ tasks }) => tasks.filter(({ wait }) => wait)),
    findDate: findDeadlineInText,
  };
}

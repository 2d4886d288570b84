import type { ModelPrompt } from "@/lib/domain/model/call";
import { openTestApp, type TestApp } from "./test-app";

// For tests of filing with a model. The model is a scripted stand-in, so they prove the checks and not understanding.

const note = (properties: string, now = "") => `---\n${properties}\n---\n${now && `## Now\n- ${now}\n`}`;

export const HARBOUR_NOTES = {
  "People/Ida Berg.md": note("email: ida@boatyard.example\naliases: [Skipper]", "Launches on 12 April"),
  "People/Olu Bankole.md": note("email: olu@sails.example"),
  "People/Olu Martins.md": note("role: harbour master"),
  "People/Vera Quist.md": note("email: vera@clinic.example\nsensitivity: restricted", "Sees me monthly"),
  "Projects/Dinghy refit.md": `---\naliases: [dinghy]\n---\nWith [[Ida Berg]].\n\n## Now\n- Launch is on 12 April\n`,
  "Projects/Nightjar.md": note("sensitivity: restricted", "Offer expected"),
  "Areas/Allotment.md": note("type: area", "Rent is 40 a year"),
};

export async function openHarbour(notes: Record<string, string> = {}): Promise<TestApp> {
  const app = await openTestApp({ notes: { ...HARBOUR_NOTES, ...notes } });
  await app.owner("updateSettings", { ownAddresses: ["me@home.example"] });
  return app;
}

export const voiceNote = (text: string, more = {}) => ({ channel: "voice", text, ...more });
export const mailFrom = (from: string, text: string, more = {}) => ({
  channel: "mail",
  from,
  to: "me@home.example",
  title: "A question",
  text,
  ...more,
});

export const planOf = (...steps: object[]) => ({ title: "An item", summary: "It says something.", steps });
export const addTodo = (quote: string, more = {}) => ({ kind: "add_todo", quote, title: quote, ...more });

export const itemTextOf = ({ prompt }: ModelPrompt) => /<(item-\w+)>\n(.*)\n<\/\1>/s.exec(prompt)![2]!;

/** An answer that makes the item's last line a to-do. */
export const echoAsTodo = (prompt: ModelPrompt) => planOf(addTodo(itemTextOf(prompt).split("\n").at(-1)!));

export const listTodoTitles = async ({ owner }: TestApp): Promise<string[]> =>
  (await owner("listTasks", { limit: 200 })).items
    .sort((a: any, b: any) => a.ref.slice(2) - b.ref.slice(2))
    .map(({ title }: any) => title);

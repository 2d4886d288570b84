import { rmSync } from "node:fs";
import path from "node:path";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { MAX_PROMPT_TOKENS } from "@/lib/domain/intake/model/prompt";
import { estimateTokens } from "@/lib/domain/intake/model/tokens";
import { type CallModel, UNKNOWN_USAGE } from "@/lib/domain/model/call";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { resolveHomePaths } from "@/lib/runtime/home";
import { writeFiles } from "../support/folders";
import type { Homes } from "./homes";
import { atMost, medians, type Part, printTable } from "./measure";
import { word } from "./notes";

const TARGET = 1.5;
const ROUNDS = 45;
/** People and projects grow with the vault. They go in a folder of their own, since other parts share the vault. */
const NOTES_FOR_EACH = { person: 50, project: 100 };
const FOLDER = "Filing";

const capital = (text: string) => text[0]!.toUpperCase() + text.slice(1);
const personOf = (n: number) => `${capital(word(30_000 + n))} ${capital(word(40_000 + n))}`;
const projectOf = (n: number) => `${capital(word(20_000 + n))} works`;

function writePeopleAndProjects(vault: string, notes: number) {
  const count = (each: number) => Array.from({ length: Math.ceil(notes / each) }, (_, n) => n);
  const now = "## Now\n- Agreed a price of 900\n- Starts in spring\n";
  writeFiles(
    path.join(vault, FOLDER),
    Object.fromEntries([
      ...count(NOTES_FOR_EACH.person).map((n) => [
        `People/${personOf(n)}.md`,
        `---\nemail: p${n}@bench.example\n---\n${now}`,
      ]),
      ...count(NOTES_FOR_EACH.project).map((n) => [
        `Projects/${projectOf(n)}.md`,
        `With [[${personOf(n)}]].\n\n${now}`,
      ]),
    ]),
  );
}

async function openToFile(homes: Homes, size: "usual" | "large") {
  const { home, vault, remove } = await homes.copy(`${size}WithoutRuns`);
  const sizes: number[] = [];
  let [answer, text, count] = [{}, "", 0];
  // The stand-in answers at once, so all the time is Docket's own.
  const callModel: CallModel = async (_, { system, prompt, schema }) => {
    sizes.push(estimateTokens(system + JSON.stringify(schema) + prompt.replace(text, "")));
    return { ok: true, answer, usage: UNKNOWN_USAGE };
  };
  const runtime = createRuntime({
    home: resolveHomePaths(home),
    origin: () => "http://localhost:4870",
    callModel,
  });
  const call = async (name: any, input: object = {}, credential: any = "system"): Promise<any> =>
    unwrapOrThrow(await runtime.execute({ name, credential, readInput: () => input }));
  // Only the owner in a browser can choose a model.
  const { code } = await call("createSignInLink");
  const signedIn = await runtime.execute({
    name: "signIn",
    credential: undefined,
    readInput: () => ({ code }),
  });
  const owner = { kind: "cookie", secret: signedIn.session, proof: unwrapOrThrow(signedIn).proof };

  const folders = { people: "People", projects: "Projects", areas: "Areas", sources: "Sources" };
  const settings = await call(
    "updateSettings",
    {
      model: { kind: "command", argv: ["stand-in"], dailyCalls: 1000 },
      vaultFolders: Object.fromEntries(
        Object.entries(folders).map(([role, name]) => [role, `${FOLDER}/${name}`]),
      ),
    },
    owner,
  );
  const index = () => runtime.ledger.host.vaultFor(settings)!.refresh([""]);
  await index();
  writePeopleAndProjects(vault, (await call("getVault")).notes);
  await index();

  /** A mail from a known person about their project, with common and rare words. Its plan adds a to-do and a fact. */
  async function fileOne() {
    const n = count++;
    const [who, request] = [n % 3, `Please sort the ${word(7000 + n)}`];
    const filler = Array.from({ length: 60 }, (_, at) => word((n * 31 + at * at) % 5000)).join(" ");
    text = `${request}. ${projectOf(who)} is at stage ${n}. Ask ${personOf(who + 1)}. ${filler}`;
    const fact = { note: `${FOLDER}/Projects/${projectOf(who)}.md`, log: `Reached stage ${n}` };
    const steps = [
      { kind: "add_todo", quote: request, title: request },
      { kind: "record_fact", quote: `at stage ${n}`, ...fact },
    ];
    answer = { title: `Stage ${n}`, summary: "A request.", steps };
    const result = await call("fileItem", { item: { channel: "mail", from: `p${who}@bench.example`, text } });
    if (result.outcome !== "applied" || sizes.length !== count)
      throw new Error(`Not filed by the model: ${result.question}`);
  }
  async function close() {
    await runtime.close();
    rmSync(path.join(vault, FOLDER), { recursive: true });
    remove();
  }
  return { fileOne, close, largestPrompt: () => Math.max(...sizes) };
}

/** Filing one item with a model, from its arrival until its notes are on disk, at each size in turn. */
export const benchFiling: Part = async ({ homes }) => {
  const [usual, large] = [await openToFile(homes, "usual"), await openToFile(homes, "large")];
  const ms = await medians({ usual: usual.fileOne, large: large.fileOne }, ROUNDS);
  printTable("Filing with a model", [
    ["", "usual", "large"],
    ["Docket's share, ms", ms.usual!, ms.large!, ...atMost(TARGET, ms.large! / ms.usual!)],
    [
      "Tokens beside the item, estimated",
      usual.largestPrompt(),
      large.largestPrompt(),
      ...atMost(MAX_PROMPT_TOKENS, large.largestPrompt()),
    ],
  ]);
  for (const one of [usual, large]) await one.close();
};

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { addDays, addSeconds, DAY } from "@/lib/domain/agenda/time";
import { homeAt } from "@/lib/runtime/home";
import { type Server, startServer } from "@/lib/runtime/server";
import { closeOnSignal, type ServeOptions, welcome } from "../serve";
import { runAgents } from "./agents";
import { assembleCast, type Cast } from "./cast";
import { writeFiles } from "./files";
import { addLife } from "./life";
import { NOTES } from "./notes";
import { bringPost } from "./post";
import { playStory, type Stage } from "./story";
import { buildWorkshop } from "./workshop";

const STORY_DAYS = 3;

/** It never uses the chosen home, so that a real ledger cannot get sample work. */
export async function demo(options: ServeOptions): Promise<void> {
  const folder = mkdtempSync(path.join(tmpdir(), "docket-demo-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const home = homeAt(path.join(folder, "home"));
  const vault = writeFiles(path.join(folder, "vault"), NOTES);
  const workshop = buildWorkshop(path.join(folder, "work"));

  let behind = STORY_DAYS * DAY;
  const server = await startServer({
    home,
    vault,
    port: options.port,
    clock: () => addSeconds(new Date().toISOString(), -behind),
  });
  closeOnSignal(() => server.close());

  try {
    const cast = await setStage(server, workshop, (seconds) => (behind = seconds));
    await welcome(server, home.folder, options, [
      "This is the demo: everything in it is invented, and is deleted when you stop it.",
    ]);
    await runAgents(cast, server.stopping);
  } catch (error) {
    // Ctrl-C can come in the middle of the story.
    if (!server.stopping.aborted) throw error;
  }
}

async function setStage(server: Server, workshop: Stage["workshop"], ago: Stage["ago"]): Promise<Cast> {
  const { code } = await server.asDocket("createSignInLink", {});
  const cast = await assembleCast(server.url, code);
  await cast.owner("updateSettings", { evidenceFolders: [workshop.folder] });
  const { today } = await cast.owner("getCatchUp", {});
  const stage: Stage = { cast, workshop, today: addDays(today, STORY_DAYS), ago };
  await playStory(stage);
  await bringPost(stage);
  await addLife(stage);
  await leaveStage(server, cast);
  return cast;
}

/** The visitor should meet the work, and not news of the story's own agents and sign-in. */
async function leaveStage({ asDocket }: Server, { owner }: Cast): Promise<void> {
  const { groups } = await asDocket("getCatchUp", {});
  const news = groups.flatMap((group) => group.items).filter((item) => item.kind === "finding");
  await owner("acknowledgeFindings", { ids: news.map(({ id }) => id) });
  for (const { id } of (await owner("listSignIns", {})).items) await owner("endSignIn", { id });
}

import type { ASSIGNABLE_ROLES } from "@/lib/domain/auth/actor";
import { createCliClient } from "./connect";
import { type GlobalCliOptions, printJsonOrText } from "./output";

type AddParticipantOptions = GlobalCliOptions & { role: (typeof ASSIGNABLE_ROLES)[number] };

export async function runLoginCommand(name: string | undefined, options: GlobalCliOptions): Promise<void> {
  const { url, code } = await createCliClient(options, "owner")("createSignInLink", { name });
  printJsonOrText(options, { url, code }, url);
}

export async function runAgentAddCommand(typed: string, options: AddParticipantOptions): Promise<void> {
  const { id, name, token, mcp } = await createCliClient(options, "owner")("addAgent", {
    name: typed,
    role: options.role,
  });
  printJsonOrText(
    options,
    { id, name, token },
    `Added the agent ${name} (${options.role}). Its token is shown only now:\n${token}\n\nFor an MCP client:\n${JSON.stringify({ mcpServers: { docket: mcp } }, null, 2)}`,
  );
}

export async function runPersonAddCommand(typed: string, options: AddParticipantOptions): Promise<void> {
  const { id, name } = await createCliClient(options, "owner")("addPerson", {
    name: typed,
    role: options.role,
  });
  printJsonOrText(
    options,
    { id, name },
    `Added ${name} (${options.role}). \`docket login\` with that name gives their sign-in link.`,
  );
}

export async function runPauseOrResumeCommand(
  paused: boolean,
  id: string | undefined,
  options: GlobalCliOptions,
): Promise<void> {
  const client = createCliClient(options, "owner");
  if (id === undefined) {
    const { agentsPaused } = await client("updateSettings", { agentsPaused: paused });
    printJsonOrText(
      options,
      { agentsPaused },
      paused ? "All agents are paused." : "Agents can claim again, except any that you paused by name.",
    );
  } else {
    const participant = await client("updateParticipant", { id, paused });
    printJsonOrText(
      options,
      participant,
      `${participant.name} is ${paused ? "paused" : "no longer paused by name"}.`,
    );
  }
}

import type { ASSIGNABLE_ROLES } from "@/lib/domain/auth/actor";
import { connect } from "./connect";
import { type CliOptions, print } from "./output";

type AddParticipantOptions = CliOptions & { role: (typeof ASSIGNABLE_ROLES)[number] };

export async function runLogin(name: string | undefined, options: CliOptions) {
  const { url, code } = await connect(options, "owner")("createSignInLink", { name });
  print(options, { url, code }, url);
}

export async function runAgentAdd(typed: string, options: AddParticipantOptions) {
  const { role } = options;
  const { id, name, token, mcp } = await connect(options, "owner")("addAgent", { name: typed, role });
  print(
    options,
    { id, name, token },
    `Added the agent ${name} (${role}). Its token is shown only now:\n${token}\n\nFor an MCP client:\n${JSON.stringify({ mcpServers: { docket: mcp } }, null, 2)}`,
  );
}

export async function runPersonAdd(typed: string, options: AddParticipantOptions) {
  const { role } = options;
  const { id, name } = await connect(options, "owner")("addPerson", { name: typed, role });
  print(
    options,
    { id, name },
    `Added ${name} (${role}). \`docket login\` with that name gives their sign-in link.`,
  );
}

export async function runPauseOrResume(paused: boolean, id: string | undefined, options: CliOptions) {
  const client = connect(options, "owner");
  if (id === undefined) {
    const { agentsPaused } = await client("updateSettings", { agentsPaused: paused });
    print(
      options,
      { agentsPaused },
      paused ? "All agents are paused." : "Agents can claim again, except any that you paused by name.",
    );
  } else {
    const participant = await client("updateParticipant", { id, paused });
    print(options, participant, `${participant.name} is ${paused ? "paused" : "no longer paused by name"}.`);
  }
}

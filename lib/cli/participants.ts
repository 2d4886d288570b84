import type { GIVEN_ROLES } from "@/lib/domain/authority/actor";
import { connect } from "./connect";
import { type CommonOptions, print } from "./output";

type NewcomerOptions = CommonOptions & { role: (typeof GIVEN_ROLES)[number] };

export async function login(name: string | undefined, options: CommonOptions): Promise<void> {
  const { url, code } = await connect(options, "owner")("createSignInLink", { name });
  print(options, { url, code }, url);
}

export async function addAgent(typed: string, options: NewcomerOptions): Promise<void> {
  const { id, name, token, mcp } = await connect(options, "owner")("addAgent", {
    name: typed,
    role: options.role,
  });
  print(
    options,
    { id, name, token },
    `Added the agent ${name} (${options.role}). Its token is shown only now:\n${token}\n\nFor an MCP client:\n${JSON.stringify({ mcpServers: { docket: mcp } }, null, 2)}`,
  );
}

export async function addPerson(typed: string, options: NewcomerOptions): Promise<void> {
  const { id, name } = await connect(options, "owner")("addPerson", { name: typed, role: options.role });
  print(
    options,
    { id, name },
    `Added ${name} (${options.role}). \`docket login\` with that name gives their sign-in link.`,
  );
}

export async function pause(paused: boolean, id: string | undefined, options: CommonOptions): Promise<void> {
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

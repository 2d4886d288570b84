import type { OperationOutput } from "@/lib/contracts/operations";
import { API_ROOT } from "@/lib/contracts/protocol";
import { quoteForShell } from "@/lib/domain/text";
import { CopyableText } from "../ui/copyable";
import { DisclosureSummary } from "../ui/disclosure";
import { TextLink } from "../ui/link";
import { RowList } from "../ui/page";

export type AgentConnectionDetails = Pick<OperationOutput<"addAgent">, "token" | "mcp" | "role">;

/** Shows a new agent's token, with ready-to-paste commands and configuration for connecting the agent. */
export function AgentSetupInstructions({ token, mcp, role }: AgentConnectionDetails) {
  const variables = Object.entries(mcp.env).map(([name, value]) => `${name}=${quoteForShell(value)}`);
  const docket = [mcp.command, ...mcp.args.slice(0, -1)].map(quoteForShell).join(" ");
  const ways = [
    [
      "Claude Code",
      "Run this in a terminal.",
      `claude mcp add docket ${variables.map((pair) => `--env ${pair}`).join(" ")} -- ${docket} mcp`,
    ],
    [
      "Claude Desktop, or another MCP client",
      "Add this to its configuration, and restart it.",
      JSON.stringify({ mcpServers: { docket: mcp } }, null, 2),
    ],
    role === "worker" && [
      "A program of your own",
      "It is started for each task, with the packet as its input.",
      `${variables.join(" ")} ${docket} work -- YOUR-PROGRAM`,
    ],
    [
      "Plain HTTP",
      "This shows that the token works.",
      `curl -H "Authorization: Bearer ${token}" ${location.origin}${API_ROOT}/me`,
    ],
  ].filter((way) => way !== false) as [string, string, string][];

  return (
    <>
      <p>It is shown only now. If it gets lost, make a new one.</p>
      <CopyableText label="Token" text={token} />
      <RowList>
        {ways.map(([title, how, text], index) => (
          <li key={title}>
            <details name="way" open={index === 0}>
              <DisclosureSummary className="px-3 py-2 font-medium">{title}</DisclosureSummary>
              <div className="space-y-2 px-3 pb-3">
                <p className="text-muted">{how}</p>
                <CopyableText label={title} text={text} />
              </div>
            </details>
          </li>
        ))}
      </RowList>
      <p className="text-muted">
        The{" "}
        <TextLink href="/reference" target="_blank">
          API reference
        </TextLink>{" "}
        lists everything that it can call.
      </p>
    </>
  );
}

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { expectOk } from "./server";

let agents = 0;

/** Its clients are started with exactly the configuration that the owner is shown. */
export function createMcpConnector(server: any) {
  return async function connect(role: string, { mode = "legacy" as any, env = {}, served = server } = {}) {
    const { mcp } = await expectOk(served.key("POST", "/agents", { name: `Agent ${agents++}`, role }));
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(new StdioClientTransport({ ...mcp, env: { ...mcp.env, ...env } }));
    onTestFinished(() => client.close());
    const answer = async (name: string, args = {}, options = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: args }, options);
      return { isError, texts: (content as { text: string }[]).map(({ text }) => text) };
    };
    return {
      client,
      answer,
      names: async () => (await client.listTools()).tools.map(({ name }) => name),
      async call(name: string, args = {}) {
        const { isError, texts } = await answer(name, args);
        expect(isError, texts[0]).toBe(false);
        return texts.map((text) => (text.startsWith("{") ? JSON.parse(text) : text));
      },
      async refused(name: string, args = {}) {
        const { isError, texts } = await answer(name, args);
        expect([isError, texts.length]).toEqual([true, 1]);
        return texts[0];
      },
    };
  };
}

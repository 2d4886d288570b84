import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { operations } from "@/lib/contracts/operations";
import { fillRouteParams } from "@/lib/contracts/routes";
import type { OperationCaller } from "../support/tour/context";
import type { StartFloor } from "./floor";
import type { Homes } from "./homes";

export type Part = (setUp: { folder: string; homes: Homes; startFloor: StartFloor }) => Promise<void>;

const agent = new Agent({ keepAlive: true });

/** `node:http` and not `fetch`, whose own cost would hide the server's. */
export function send(
  url: string,
  method: string,
  headers: Record<string, string>,
  body?: object,
): Promise<any> {
  return new Promise((resolve, reject) => {
    const sent = Buffer.from(body ? JSON.stringify(body) : "");
    request(
      url,
      { agent, method, headers: { ...headers, "content-length": sent.length } },
      async (response) => {
        let text = "";
        for await (const chunk of response.setEncoding("utf8")) text += chunk;
        if (response.statusCode! >= 300)
          reject(new Error(`${method} ${url}: ${response.statusCode} ${text}`));
        else resolve(text.startsWith("{") ? JSON.parse(text) : text);
      },
    )
      .on("error", reject)
      .end(sent);
  });
}

/** Calls operations by name. */
export function callerAt(url: string, { headers }: { headers: Record<string, string> }): OperationCaller {
  return (name: keyof typeof operations, input = {}) => {
    const { method } = operations[name];
    const { path, rest } = fillRouteParams(name, input);
    if (method !== "GET") return send(url + path, method, headers, rest);
    const query = new URLSearchParams(rest as Record<string, string>);
    return send(`${url}${path}${query.size > 0 ? `?${query}` : ""}`, method, headers);
  };
}

export type Jobs = Record<string, () => unknown>;

/** Median milliseconds. The jobs take turns, so that a busy moment on the machine slows them all alike. */
export async function medians(jobs: Jobs, rounds: number): Promise<Record<string, number>> {
  const warmUp = Math.ceil(rounds / 3);
  const times = new Map(Object.keys(jobs).map((name) => [name, [] as number[]]));
  for (let round = -warmUp; round < rounds; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      const start = performance.now();
      await job();
      if (round >= 0) times.get(name)!.push(performance.now() - start);
    }
  }
  return Object.fromEntries([...times].map(([name, all]) => [name, median(all)]));
}

export function printTable(title: string, rows: (string | number)[][]): void {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? cell.toFixed(2) : cell)));
  const width = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  console.log(`\n${title}`);
  for (const row of cells)
    console.log(row.map((cell, at) => (at ? cell.padStart(width(at) + 3) : cell.padEnd(width(0)))).join(""));
}

export const atMost = (target: number, got: number) => [
  got,
  `at most ${target}`,
  got <= target ? "met" : "MISSED",
];
export const atLeast = (target: number, got: number) => [
  got,
  `at least ${target}`,
  got >= target ? "met" : "MISSED",
];

export function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1]!;
}

export function residentMegabytesOf(pid: number): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
}

/** Linux keeps the true peak; elsewhere it is the highest of the samples. */
export function megabytesOf(pid: number): number {
  if (process.platform !== "linux") return residentMegabytesOf(pid);
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
}

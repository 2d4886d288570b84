import { expect } from "@playwright/test";
import { type HttpCaller, expectOk, type TestServer } from "../../tests/support/server";

export const addCase = (by: HttpCaller, title: string, more = {}) =>
  expectOk(by("POST", "/cases", { title, ...more }));
export const addTask = (by: HttpCaller, title: string, more = {}) =>
  expectOk(by("POST", "/tasks", { title, ...more }));
export const readTask = (by: HttpCaller, ref: string) => expectOk(by("GET", `/tasks/${ref}`));

export const addReadyAgentTask = (owner: HttpCaller, title: string, more = {}) =>
  addTask(owner, title, { template: "research", status: "ready", ...more });

export const claimTaskByRef = (agent: HttpCaller, ref: string, more = {}) =>
  expectOk(agent("POST", `/tasks/${ref}/claims`, more));

/** Meets each of the research template's three clauses with one section of a note. */
export function submitResearch(agent: HttpCaller, claimId: string, summary: string, heading = "Sources") {
  return expectOk(
    agent("POST", `/claims/${claimId}/submission`, {
      outcome: "complete",
      summary,
      verification: "Read it back.",
      evidence: [
        {
          type: "note",
          location: `Resources/Hedges.md#${heading}`,
          description: "What I found",
          verificationMethod: "Opened the note",
        },
      ],
      clauses: [0, 1, 2].map(() => ({ met: true, evidence: [0] })),
    }),
  );
}

export async function addSubmittedTask(owner: HttpCaller, agent: HttpCaller, title: string, more = {}) {
  const task = await addReadyAgentTask(owner, title, more);
  const submission = await submitResearch(
    agent,
    (await claimTaskByRef(agent, task.ref)).id,
    `Finished: ${title}`,
  );
  return { task, submission };
}

/** Adds a person, and gives their sign-in link. */
export async function invitePerson({ key }: TestServer, name: string, role = "reviewer"): Promise<string> {
  await expectOk(key("POST", "/people", { name, role }));
  return (await expectOk(key("POST", "/sign-in-links", { name }))).url;
}

/** Waits until the index holds so many notes, after a test has written some. */
export async function waitForIndexedNotes(owner: HttpCaller, notes: number): Promise<void> {
  await expect.poll(() => expectOk(owner("GET", "/vault"))).toMatchObject({ state: "ready", notes });
}

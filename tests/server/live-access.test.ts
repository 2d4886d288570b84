import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { expectOk } from "../support/server";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";

const server = useSharedServer();

test("a person's stream says when work leaves their sight, and nothing of work that was never in it", async () => {
  const owner = await server.signIn();
  const agent = await server.agent("Ant");
  const { id } = await expectOk(owner("POST", "/tasks", { ...READY_TASK_INPUT, sensitivity: "private" }));
  const claim = await expectOk(agent("POST", `/tasks/${id}/claims`, {}));
  const submission = await expectOk(agent("POST", `/claims/${claim.id}/submission`, SAMPLE_SUBMISSION));
  await expectOk(server.key("POST", "/people", { name: "Ida", role: "reviewer" }));
  const ida = await server.signIn("Ida");
  await expectOk(ida("GET", `/tasks/${id}`));

  const closed = new AbortController();
  onTestFinished(() => closed.abort());
  const { body } = await fetch(`${server.url}/api/v1/live`, { headers: ida.headers, signal: closed.signal });
  let heard = "";
  const listener = new WritableStream<string>({ write: (text) => void (heard += text) });
  body!
    .pipeThrough(new TextDecoderStream())
    .pipeTo(listener)
    .catch(() => undefined);

  const hidden = await expectOk(owner("POST", "/tasks", { title: "A will", sensitivity: "restricted" }));
  await expectOk(owner("PATCH", `/tasks/${hidden.id}`, { sensitivity: "highly_restricted" }));
  // The server looks five times a second.
  await delay(600);
  expect(heard).not.toContain("event: access");

  // A private task is hers to see only while it awaits her review.
  await expectOk(
    owner("POST", `/submissions/${submission.id}/reviews`, { decision: "reject", comment: "No" }),
  );
  await expect.poll(() => heard, { timeout: 10_000 }).toContain("event: access");
  expect(heard).not.toContain(id);
});

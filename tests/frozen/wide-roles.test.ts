// wide-roles.db.gz was written by the first release, in which every role saw all that is private. All its tasks are
// private. Ant holds one under a running lease, and Bee has handed a grant for the draft on to Watcher.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { verifyLedger } from "@/lib/runtime/backups/verify";
import { openTestApp } from "../support/test-app";
import { listVisibleTitles } from "../support/grants";
import { SAMPLE_SUBMISSION, postReview, claimAndSubmit } from "../support/work";

test("roles from the first release are narrowed once, and work under way goes on", async () => {
  const app = await openTestApp({ now: "2027-03-03T09:10:00.000Z" });
  const stored = gunzipSync(readFileSync(path.join(import.meta.dirname, "wide-roles.db.gz")));
  await app.restart(() => writeFileSync(app.home.ledger, stored));
  const owner = await app.signIn();
  const as = async (id: string) => app.withToken((await owner("replaceToken", { id })).token);
  const [ant, judge, watcher] = [await as("Ant"), await as("Judge"), await as("Watcher")];

  expect(await listVisibleTitles(ant)).toEqual(["Held", "Ready"]);
  expect(await listVisibleTitles(judge)).toEqual(["Submitted"]);
  expect(await listVisibleTitles(watcher)).toEqual([]);
  expect(await listVisibleTitles(await as("Clerk"))).toHaveLength(5);
  expect(await watcher("getTask", { id: "T-4" })).toMatchObject({ title: "In life" });

  const grantsOf = async (holderId: string, on?: string) =>
    (await owner("listGrants", { holderId, on })).items;
  expect(await grantsOf("Ant", "2027-03-02")).toMatchObject([{ role: "worker", maxSensitivity: "private" }]);
  expect(await grantsOf("Ant")).toMatchObject([
    { state: "revoked", revokedAt: app.now(), revocation: { createdBy: { name: "Docket" } } },
    { state: "live", role: "worker", maxSensitivity: "normal", createdAt: app.now() },
  ]);
  const { items } = await owner("listGrants");
  expect(items.filter(({ holder }: any) => holder.name === "Gone")).toMatchObject([{ state: "revoked" }]);

  const { claim } = await ant("getTask", { id: "T-5" });
  await ant("heartbeat", { id: claim.id });
  for (const submission of [
    await ant("submit", { id: claim.id, ...SAMPLE_SUBMISSION }),
    await claimAndSubmit(ant, "T-3"),
  ])
    expect(await postReview(judge, submission)).toMatchObject({ taskStatus: "accepted" });

  const { total } = await owner("listEvents");
  await app.restart();
  expect((await owner("listEvents")).total).toBe(total);
  expect((await verifyLedger(app.home)).problems).toEqual([]);
});

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { execFileSync } from "node:child_process";
import { afterEach, expect, test, vi } from "vitest";
import { tryOrUndefined } from "@/lib/domain/try";
import { askForPlan, PLAN_SCHEMA } from "../support/model-servers";
import { openTestApp, type TestApp } from "../support/test-app";

afterEach(() => void vi.unstubAllEnvs());

function choose(app: TestApp, argv: string[], limits = {}) {
  return app.owner("updateSettings", { model: { kind: "command", argv, ...limits } });
}

test("a program gets the request on stdin, its arguments as typed, and none of Docket's secrets", async () => {
  const app = await openTestApp();
  vi.stubEnv("DOCKET_TOKEN", "one");
  vi.stubEnv("COPY", readFileSync(app.home.ownerKey, "utf8"));
  vi.stubEnv("OWN", "kept");
  const script = `printf '{"got": %s, "arg": "%s", "env": "%s"}' "$(cat)" "$0" "$DOCKET_TOKEN$COPY$OWN"`;
  await choose(app, ["sh", "-c", script, "$HOME; *"]);
  expect(await askForPlan(app, "café $(date)")).toMatchObject({
    answer: {
      got: { system: "Make a plan.", prompt: "café $(date)", schema: PLAN_SCHEMA },
      arg: "$HOME; *",
      env: "kept",
    },
  });
});

test.each([
  [["/no/such/program"], "down", "program could not be started (ENOENT)."],
  [["sh", "-c", "echo Out of memory >&2; exit 3"], "down", "sh exited with status 3: Out of memory"],
  [["echo", "Certainly!"], "nonsense", "The program's output is not JSON."],
  [["yes"], "nonsense", "yes wrote more than a megabyte."],
  [["sh", "-c", "trap '' PIPE TERM; yes; sleep 600"], "nonsense", "sh wrote more than a megabyte."],
])("%j is %s", async (argv, cause, message) => {
  const app = await openTestApp();
  await choose(app, argv);
  expect(await askForPlan(app, "x".repeat(200_000))).toMatchObject({ cause, message });
});

test.each([
  { ending: "a timeout", last: "wait", timeoutSeconds: 1, result: { cause: "slow" } },
  { ending: "Docket stopping", last: "wait", result: { cause: "stopped" } },
  { ending: "an answer", last: "echo {}", result: { ok: true } },
])("$ending leaves no process behind", async ({ ending, last, timeoutSeconds, result }) => {
  const app = await openTestApp();
  const file = path.join(app.folder, "pids");
  const script = `trap '' TERM; sleep 600 & echo $$ $! > "$0.new"; mv "$0.new" "$0"; ${last}`;
  await choose(app, ["sh", "-c", script, file], { timeoutSeconds });
  const asked = askForPlan(app);
  await expect.poll(() => existsSync(file), { timeout: 30_000 }).toBe(true);
  if (ending === "Docket stopping") await app.restart();
  expect(await asked).toMatchObject(result);

  const pids = readFileSync(file, "utf8").trim().replace(" ", ",");
  const states = () =>
    tryOrUndefined(() => execFileSync("ps", ["-o", "stat=", "-p", pids], { encoding: "utf8" }));
  await expect.poll(() => states() ?? "", { timeout: 30_000 }).not.toMatch(/^\s*[^Z\s]/m);
});

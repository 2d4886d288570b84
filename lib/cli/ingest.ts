import { existsSync } from "node:fs";
import { LIMITS } from "@/lib/contracts/limits";
import type { IntakeResult } from "@/lib/contracts/views/intake";
import { sayStructure } from "@/lib/domain/routing/fixture";
import type { IntakeChannel } from "@/lib/domain/routing/item";
import { counted } from "@/lib/domain/text";
import { readPath } from "@/lib/intake/read";
import { inChunks, type Chunk } from "@/lib/intake/chunks";
import { absolute } from "@/lib/runtime/home";
import { indented } from "./cards";
import { connect } from "./connect";
import { type CommonOptions, EXIT, print, table, warn } from "./output";

/** With more than this, only the counts are worth reading. */
const LISTED = 30;

export async function ingest(
  paths: string[],
  options: CommonOptions & { channel?: IntakeChannel },
): Promise<void> {
  const client = connect(options, "anybody");
  const { timeZone } = await client("getSettings", {});
  async function* items() {
    for (const typed of paths) {
      if (existsSync(absolute(typed)))
        yield* readPath(absolute(typed), { timeZone, channel: options.channel });
      else {
        warn(`There is no file or folder "${typed}".`);
        process.exitCode = EXIT.failed;
      }
    }
  }

  const counts = { applied: 0, proposed: 0, inbox: 0, duplicate: 0 };
  const kept: IntakeResult[] = [];
  const summary = () =>
    `${counts.applied} filed, ${counts.proposed} proposed, ${counts.inbox} in the inbox, ${counts.duplicate} seen before`;
  const send = async (chunk: Chunk) => {
    for (const result of (await client("fileItems", chunk)).items) {
      counts[result.outcome]++;
      if (options.json || kept.length <= LISTED) kept.push(result);
    }
    if (process.stderr.isTTY) process.stderr.write(`\r${summary()}\r`);
    else if (Object.values(counts).reduce((sum, count) => sum + count) % 1000 === 0) warn(summary());
  };

  // The next chunk is read while the server files this one.
  let sending = Promise.resolve();
  for await (const chunk of inChunks(items())) {
    await sending;
    sending = send(chunk);
    sending.catch(() => undefined);
  }
  await sending;

  const rows = kept.map(({ outcome, caseRef, title, question }) => [
    outcome,
    caseRef,
    question ? `${title}: ${question}` : title,
  ]);
  print(
    options,
    { items: kept },
    [kept.length <= LISTED && table(rows), `${summary()}.`].filter(Boolean).join("\n"),
  );
}

export async function testFixtures(options: CommonOptions): Promise<void> {
  const answer = await connect(options, "owner")("testFixtures", { limit: LIMITS.page });
  const failures = answer.items
    .filter(({ passes }) => !passes)
    .map(
      ({ title, expected, actual, problem }) =>
        `${title}\n${indented(expected && actual ? `expected: ${sayStructure(expected)}\nplanned:  ${sayStructure(actual)}` : (problem ?? ""))}`,
    );
  print(
    options,
    answer,
    [...failures, `${counted(answer.total, "fixture")} replayed, ${answer.failed} failed.`].join("\n"),
  );
  if (answer.failed > 0) process.exitCode = EXIT.failed;
}

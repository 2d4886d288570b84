import { existsSync } from "node:fs";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { IntakeResult } from "@/lib/contracts/views/intake";
import { formatFilingDestination } from "@/lib/domain/intake/fixture";
import type { IntakeChannel } from "@/lib/domain/intake/item";
import { formatCount } from "@/lib/domain/text";
import { readItemsFromPath } from "@/lib/intake/read";
import { chunkIntakeItems, type IntakeItemChunk } from "@/lib/intake/chunks";
import { toAbsolutePath } from "@/lib/runtime/home";
import { connect } from "./connect";
import { type CliOptions, EXIT_CODES, print, formatTable, printToStderr, indentLines } from "./output";

/** The most results that are listed one by one. With more than this, only the counts are printed. */
const MAX_LISTED = 30;

export async function runIngest(paths: string[], options: CliOptions & { channel?: IntakeChannel }) {
  const client = connect(options, "anybody");
  const { timeZone } = await client("getSettings", {});
  async function* items() {
    for (const typed of paths) {
      if (existsSync(toAbsolutePath(typed)))
        yield* readItemsFromPath(toAbsolutePath(typed), { timeZone, channel: options.channel });
      else {
        printToStderr(`There is no file or folder "${typed}".`);
        process.exitCode = EXIT_CODES.failed;
      }
    }
  }

  const counts = { applied: 0, proposed: 0, inbox: 0, duplicate: 0 };
  const kept: IntakeResult[] = [];
  const summary = () =>
    `${counts.applied} filed, ${counts.proposed} proposed, ${counts.inbox} in the inbox, ${counts.duplicate} seen before`;
  const send = async (chunk: IntakeItemChunk) => {
    for (const result of (await client("fileItems", chunk)).items) {
      counts[result.outcome]++;
      if (options.json || kept.length <= MAX_LISTED) kept.push(result);
    }
    if (process.stderr.isTTY) process.stderr.write(`\r${summary()}\r`);
    else if (Object.values(counts).reduce((sum, count) => sum + count) % 1000 === 0) printToStderr(summary());
  };

  // The next chunk is read while the server files this one.
  let sending = Promise.resolve();
  for await (const chunk of chunkIntakeItems(items())) {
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
    [kept.length <= MAX_LISTED && formatTable(rows), `${summary()}.`].filter(Boolean).join("\n"),
  );
}

export async function runIntakeTest(options: CliOptions) {
  const answer = await connect(options, "owner")("testFixtures", { limit: INPUT_LIMITS.page });
  const failures = answer.items
    .filter(({ passes }) => !passes)
    .map(
      ({ title, expected, actual, problem }) =>
        `${title}\n${indentLines(expected && actual ? `expected: ${formatFilingDestination(expected)}\nplanned:  ${formatFilingDestination(actual)}` : (problem ?? ""))}`,
    );
  print(
    options,
    answer,
    [...failures, `${formatCount(answer.total, "fixture")} replayed, ${answer.failed} failed.`].join("\n"),
  );
  if (answer.failed > 0) process.exitCode = EXIT_CODES.failed;
}

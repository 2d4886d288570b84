import { counted } from "@/lib/domain/text";
import { homeAt } from "@/lib/runtime/home";
import { verifyOffline } from "@/lib/runtime/verify-offline";
import { type CommonOptions, EXIT, print } from "./output";

export async function verify(_file: string | undefined, options: CommonOptions): Promise<void> {
  const { problems, ...counts } = await verifyOffline(homeAt(options.home));
  const checked = `${counted(counts.events, "event")} and ${counted(counts.assertions, "passkey signature")} checked`;
  const verdict = problems.length === 0 ? "all is as it was written" : counted(problems.length, "problem");
  print(
    options,
    { ok: problems.length === 0, ...counts, problems },
    [...problems, `${checked}: ${verdict}.`].join("\n"),
  );
  if (problems.length > 0) process.exitCode = EXIT.failed;
}

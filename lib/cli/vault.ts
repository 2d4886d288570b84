import { must } from "@/lib/domain/decision";
import { SEVERITY_OF } from "@/lib/domain/notes/finding";
import { counted } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { checkOffline } from "@/lib/runtime/check-offline";
import { makeVault } from "@/lib/runtime/folders";
import { absolute, homeAt } from "@/lib/runtime/home";
import { type CommonOptions, EXIT, print } from "./output";

export async function check(folder: string | undefined, options: CommonOptions): Promise<void> {
  const { notes, findings } = await checkOffline(homeAt(options.home), folder);
  const errors = findings.filter(({ rule }) => SEVERITY_OF[rule] === "error").length;
  const lines = findings.map(
    ({ path, line, rule, detail }) => `${path}:${line}: ${SEVERITY_OF[rule]}: ${detail} (${rule})`,
  );
  const summary = `${counted(notes, "note")} checked: ${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}.`;
  const byRule = distinct(findings.map(({ rule }) => rule)).map(
    (rule) => `  ${rule}: ${findings.filter((finding) => finding.rule === rule).length}`,
  );
  print(options, { notes, findings }, [...lines, summary, ...(byRule.length > 1 ? byRule : [])].join("\n"));
  if (errors > 0) process.exitCode = EXIT.failed;
}

export function init(folder: string, options: CommonOptions): void {
  const made = must(makeVault(homeAt(options.home), absolute(folder)));
  const said =
    made.made.length > 0
      ? `Added to ${made.vaultPath}:\n  ${made.made.join("\n  ")}`
      : `${made.vaultPath} has everything already.`;
  print(options, made, `${said}\nTo use it, choose it in Settings or start Docket with --vault.`);
}

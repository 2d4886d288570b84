import { unwrapOrThrow } from "@/lib/domain/decision";
import { VAULT_RULE_SEVERITY } from "@/lib/domain/notes/finding";
import { formatCount } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { checkVaultOffline } from "@/lib/runtime/check-offline";
import { createVaultFolder } from "@/lib/runtime/folders";
import { toAbsolutePath, resolveHomePaths } from "@/lib/runtime/home";
import { type CliOptions, EXIT_CODES, print } from "./output";

export async function runVaultCheck(folder: string | undefined, options: CliOptions) {
  const { notes, findings } = await checkVaultOffline(resolveHomePaths(options.home), folder);
  const errors = findings.filter(({ rule }) => VAULT_RULE_SEVERITY[rule] === "error").length;
  const lines = findings.map(
    ({ path, line, rule, detail }) => `${path}:${line}: ${VAULT_RULE_SEVERITY[rule]}: ${detail} (${rule})`,
  );
  const summary = `${formatCount(notes, "note")} checked: ${formatCount(errors, "error")}, ${formatCount(findings.length - errors, "warning")}.`;
  const byRule = distinct(findings.map(({ rule }) => rule)).map(
    (rule) => `  ${rule}: ${findings.filter((finding) => finding.rule === rule).length}`,
  );
  print(options, { notes, findings }, [...lines, summary, ...(byRule.length > 1 ? byRule : [])].join("\n"));
  if (errors > 0) process.exitCode = EXIT_CODES.failed;
}

export function runVaultInit(folder: string, options: CliOptions): void {
  const made = unwrapOrThrow(createVaultFolder(resolveHomePaths(options.home), toAbsolutePath(folder)));
  const said =
    made.made.length > 0
      ? `Added to ${made.vaultPath}:\n  ${made.made.join("\n  ")}`
      : `${made.vaultPath} has everything already.`;
  print(options, made, `${said}\nTo use it, choose it in Settings or start Docket with --vault.`);
}

import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { renderAuditMarkdown, type GuardrailReport } from "@/lib/domain/guardrails/report";
import { writePrivateFile } from "../files";
import type { HomePaths } from "../home";

const MAX_KEPT_REPORTS = 50;

/** Writes a guardrail report and deletes the oldest ones. Returns the path of the file for a person to read. */
export function writeGuardrailReport(home: HomePaths, report: GuardrailReport): string {
  const folder = path.join(home.reports, report.job);
  const forms = {
    ".json": `${JSON.stringify(report, null, 2)}\n`,
    ...(report.job === "audit" && { ".md": renderAuditMarkdown(report) }),
  };
  for (const [extension, content] of Object.entries(forms)) {
    for (const name of [report.at.replaceAll(":", "-"), "latest"])
      writePrivateFile(path.join(folder, name + extension), content);
    const dated = readdirSync(folder).filter((name) => /^\d{4}-/.test(name) && name.endsWith(extension));
    for (const name of dated.sort().slice(0, -MAX_KEPT_REPORTS)) rmSync(path.join(folder, name));
  }
  return path.join(folder, report.job === "audit" ? "latest.md" : "latest.json");
}

import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { auditMarkdown, type GuardReport } from "@/lib/domain/guardrails/report";
import { writePrivate } from "../files";
import type { Home } from "../home";

const KEPT = 50;

/** Gives the file that a person would open. */
export function writeReport(home: Home, report: GuardReport): string {
  const folder = path.join(home.reports, report.job);
  const forms = {
    ".json": `${JSON.stringify(report, null, 2)}\n`,
    ...(report.job === "audit" && { ".md": auditMarkdown(report) }),
  };
  for (const [extension, content] of Object.entries(forms)) {
    for (const name of [report.at.replaceAll(":", "-"), "latest"])
      writePrivate(path.join(folder, name + extension), content);
    const dated = readdirSync(folder).filter((name) => /^\d{4}-/.test(name) && name.endsWith(extension));
    for (const name of dated.sort().slice(0, -KEPT)) rmSync(path.join(folder, name));
  }
  return path.join(folder, report.job === "audit" ? "latest.md" : "latest.json");
}

import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { format } from "prettier";
import { expect, test } from "vitest";
import { eventTableMarkdown, lifecycleDiagram, routeTableMarkdown } from "./support/manual";
import { ROOT } from "./support/server";

const PAGES = [
  "README.md",
  ...readdirSync(path.join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const GENERATED: Record<string, string> = {
  routes: routeTableMarkdown(),
  events: eventTableMarkdown(),
  lifecycle: lifecycleDiagram("reviewed"),
  "lifecycle of a to-do": lifecycleDiagram("todo"),
};

test.each(PAGES)("%s agrees with the code (`npx vitest run manual --update` rewrites it)", async (page) => {
  const file = path.join(ROOT, page);
  const text = readFileSync(file, "utf8").replace(
    /(<!-- generated: (.*?) -->).*?(<!-- end -->)/gs,
    (_, start, name, end) => [start, GENERATED[name], end].join("\n\n"),
  );
  await expect(
    await format(text, { parser: "markdown", embeddedLanguageFormatting: "off" }),
  ).toMatchFileSnapshot(file);
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const prose = readFileSync(path.join(ROOT, page), "utf8").replace(/`+[^`]*`+/g, "");
  const targets = [...prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map((link) => link[1]!);
  expect(targets.filter((target) => !existsSync(path.join(ROOT, path.dirname(page), target)))).toEqual([]);
});

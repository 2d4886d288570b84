import assert from "node:assert/strict";

/** Fetches a page with its scripts, stylesheets and fonts, as a browser would, and asserts that they all load. */
export async function checkPageLoads(url: string, cookie: string): Promise<void> {
  const html = await fetchExpectingType(url, "text/html", { cookie });
  const named = (text: string, pattern: RegExp, base: string) => {
    const found = [...text.matchAll(pattern)].map(([, address = ""]) => new URL(address, base).href);
    return [...new Set(found)];
  };

  const scripts = named(html, /<script[^>]* src="([^"]+)"/g, url);
  for (const script of scripts) await fetchExpectingType(script, "javascript");
  const fonts: string[] = [];
  for (const sheet of named(html, /href="([^"]+\.css)"/g, url))
    fonts.push(...named(await fetchExpectingType(sheet, "text/css"), /url\("?([^)"]+\.woff2)/g, sheet));
  for (const font of fonts) await fetchExpectingType(font, "font/woff2");
  assert(scripts.length > 0 && fonts.length > 0, `${url} names no scripts, or no styles with a font.`);
  await fetchExpectingType(new URL("/icon.svg", url).href, "image/svg");
}

async function fetchExpectingType(url: string, type: string, headers = {}): Promise<string> {
  const response = await fetch(url, { headers, redirect: "manual" });
  assert.equal(response.status, 200, `${url} answered ${response.status}.`);
  assert(response.headers.get("content-type")?.includes(type), `${url} is not ${type}.`);
  return response.text();
}

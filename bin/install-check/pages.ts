import assert from "node:assert/strict";

/** Loads a page as a browser would: its scripts, its styles, and the fonts that those name. */
export async function checkPage(url: string, cookie: string, words: string): Promise<void> {
  const html = await load(url, "text/html", { cookie });
  assert(html.includes(words), `${url} does not show "${words}".`);
  const named = (text: string, pattern: RegExp, base: string) => {
    const found = [...text.matchAll(pattern)].map(([, address = ""]) => new URL(address, base).href);
    return [...new Set(found)];
  };

  const scripts = named(html, /<script[^>]* src="([^"]+)"/g, url);
  for (const script of scripts) await load(script, "javascript");
  const fonts: string[] = [];
  for (const sheet of named(html, /href="([^"]+\.css)"/g, url))
    fonts.push(...named(await load(sheet, "text/css"), /url\("?([^)"]+\.woff2)/g, sheet));
  for (const font of fonts) await load(font, "font/woff2");
  assert(scripts.length > 0 && fonts.length > 0, `${url} names no scripts, or no styles with a font.`);
  await load(new URL("/icon.svg", url).href, "image/svg");
}

async function load(url: string, type: string, headers = {}): Promise<string> {
  const response = await fetch(url, { headers, redirect: "manual" });
  assert.equal(response.status, 200, `${url} answered ${response.status}.`);
  assert(response.headers.get("content-type")?.includes(type), `${url} is not ${type}.`);
  return response.text();
}

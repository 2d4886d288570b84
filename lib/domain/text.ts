/** In UTF-8. */
export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The start of a text within so many bytes, mark included, never ending in half a character. */
export function clip(text: string, bytes: number, mark = "…"): string {
  if (text.length <= bytes && bytesOf(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes - bytesOf(mark))));
  return text.slice(0, read) + mark;
}

/** The same for the end of a text, from the start of a line where there is one. */
export function clipStart(text: string, bytes: number): string {
  if (text.length <= bytes && bytesOf(text) <= bytes) return text;
  const reversed = (part: string) => Array.from(part).reverse().join("");
  return reversed(clip(reversed(text.slice(-bytes - 2)), bytes)).replace(/^….*\n(?=.)/, "…\n");
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** For the few conditions that are built as text. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** On one line, with nothing that Markdown would take for a mark. */
export function asText(words: string): string {
  return words.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#|~=%$]/g, "\\$&");
}

export function sayBytes(bytes: number): string {
  const [size, unit] =
    bytes >= 1e9 ? [bytes / 1e9, "GB"] : bytes >= 1e6 ? [bytes / 1e6, "MB"] : [bytes / 1e3, "kB"];
  return `${size.toFixed(size < 10 ? 1 : 0)} ${unit}`;
}

/** For a command that a person is to paste. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

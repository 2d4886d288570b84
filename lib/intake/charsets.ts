import { decodeWords } from "postal-mime";
import { decode } from "@/lib/text/encoding";

// What the mail parser gets wrong about character sets, or passes over in silence.

/** The parser falls back on Windows-1252, so these read the same as a name that it does not know. */
const WESTERN = /1252|8859[-_]?1(?!\d)|latin[-_]?1$|ascii|^(?:ansi|unknown-8bit|binary)/i;

export function isKnownCharset(name: string): boolean {
  const sampleIn = (charset: string) => decodeWords(`=?${charset}?Q?=82=A0=A4=D0=E9=FE?=`);
  return WESTERN.test(name) || (/^[\w.:-]+$/.test(name) && sampleIn(name) !== sampleIn("unknown"));
}

/** Some versions of Node read Windows-1252 as Latin-1, which leaves control codes for €, dashes and curly quotes. */
export function withWindowsLetters(text: string): string {
  return text.replace(/[\x80-\x9f]/g, (code) => decode(Buffer.from(code, "latin1"))?.text ?? code);
}

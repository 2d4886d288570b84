import { decodeWords } from "postal-mime";
import { decodeTextBytes } from "@/lib/text/encoding";

// Helpers for character set problems that the mail parser gets wrong or does not report.

/**
 * Charsets that decode as Windows-1252. The parser also uses that for unknown names, so these cannot be told apart by
 * decoding a sample.
 */
const WESTERN_CHARSETS = /1252|8859[-_]?1(?!\d)|latin[-_]?1$|ascii|^(?:ansi|unknown-8bit|binary)/i;

export function isKnownCharset(name: string): boolean {
  const sampleIn = (charset: string) => decodeWords(`=?${charset}?Q?=82=A0=A4=D0=E9=FE?=`);
  return WESTERN_CHARSETS.test(name) || (/^[\w.:-]+$/.test(name) && sampleIn(name) !== sampleIn("unknown"));
}

/**
 * Repairs Windows-1252 text that some versions of Node decode as Latin-1, which turns €, dashes and curly quotes into
 * control characters.
 */
export function repairWindows1252Text(text: string): string {
  return text.replace(/[\x80-\x9f]/g, (code) => decodeTextBytes(Buffer.from(code, "latin1"))?.text ?? code);
}

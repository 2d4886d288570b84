import { isUtf8 } from "node:buffer";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString } from "@exodus/bytes/single-byte.js";

const SAMPLE_LENGTH = 4096;
const CONTROL_CHARACTERS = /[\0-\x08\x0e-\x1a]/g;

export const NOT_TEXT = "not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark";

const ENCODERS = {
  "utf-8": (text: string) => Buffer.from(text),
  "utf-16le": (text: string) => Buffer.from(text, "utf16le"),
  "utf-16be": (text: string) => Buffer.from(text, "utf16le").swap16(),
  "windows-1252": (text: string) => Buffer.from(windows1252fromString(text)),
};

/**
 * Decodes a file as its byte-order mark says. Without one it is UTF-8 if that is valid, and otherwise Windows-1252.
 * Returns undefined for binary data. Statistical detectors are not used, because they misread short notes: one takes
 * "Ångström" for Japanese, and another takes a note that starts with "BMW" for a bitmap.
 */
export function decodeTextBytes(bytes: Buffer) {
  const encoding = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
  // Node's own decoder reads Windows-1252 as Latin-1 in some versions.
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  const whole = decoder.decode(bytes);
  // A stray control character is tolerated. The file counts as binary if more than one character in fifty is one.
  const sample = whole.slice(0, SAMPLE_LENGTH);
  if ((sample.match(CONTROL_CHARACTERS)?.length ?? 0) * 50 > sample.length) return undefined;
  const mark = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  return {
    text: whole.slice(mark.length),
    /** True if the file is not Unicode, so that Windows-1252 had to be assumed. */
    isEncodingAssumed: encoding === "windows-1252",
    /**
     * Encodes text in the file's encoding. Returns undefined if that encoding cannot represent one of the characters, or
     * if the file has damaged bytes, which writing it back would lose.
     */
    encode(text: string): Buffer | undefined {
      try {
        const encoded = ENCODERS[encoding](mark + text);
        const isLossless = ENCODERS[encoding](whole).equals(bytes) && decoder.decode(encoded) === mark + text;
        return isLossless ? encoded : undefined;
      } catch {
        return undefined;
      }
    },
  };
}

/** Converts all line endings to `\n`, and removes the NUL characters that some exports leave as padding. */
export function normaliseLineEndings(text: string): string {
  return text.replace(/\r\n?/g, "\n").replaceAll("\0", "");
}

import { isUtf8 } from "node:buffer";

/** A file's text with its own line ends, and the way back to the very same bytes. */
export interface Decoded {
  text: string;
  /** Nothing if the file's encoding has no place for one of the characters. */
  encode(text: string): Buffer | undefined;
}

const SAMPLE = 4096;
const CONTROLS = /[\0-\x08\x0e-\x1a]/g;

/** Nothing if the bytes are not text. */
export function decode(bytes: Buffer): Decoded | undefined {
  const { read, write } = codecOf(bytes);
  const whole = read(bytes);
  // A stray control character does not make a note binary. One in every fifty does.
  if ((whole.slice(0, SAMPLE).match(CONTROLS)?.length ?? 0) * 50 > Math.min(whole.length, SAMPLE))
    return undefined;
  const mark = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  return {
    text: whole.slice(mark.length),
    encode: (text) => [write(mark + text)].find((encoded) => read(encoded) === mark + text),
  };
}

/** NULs go too, which some exports leave as padding. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n").replaceAll("\0", "");
}

interface Codec {
  read: (bytes: Buffer) => string;
  write: (text: string) => Buffer;
}

const UTF_8: Codec = { read: (bytes) => bytes.toString(), write: (text) => Buffer.from(text) };
const UTF_16_LE: Codec = {
  read: (bytes) => bytes.toString("utf16le"),
  write: (text) => Buffer.from(text, "utf16le"),
};
const UTF_16_BE: Codec = {
  read: (bytes) => UTF_16_LE.read(Buffer.from(bytes).swap16()),
  write: (text) => UTF_16_LE.write(text).swap16(),
};

// Streaming avoids a shortcut in some versions of Node that reads this as Latin-1.
const readWindows = (bytes: Uint8Array) => new TextDecoder("windows-1252").decode(bytes, { stream: true });
const WINDOWS_LETTERS = readWindows(Uint8Array.from({ length: 256 }, (_, byte) => byte));
/** What older Windows editors save. */
const WINDOWS: Codec = {
  read: readWindows,
  write: (text) => Buffer.from(Array.from(text, (letter) => WINDOWS_LETTERS.indexOf(letter))),
};

function codecOf(bytes: Buffer): Codec {
  const [first, second] = bytes;
  if (bytes.length % 2 === 0) {
    if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return UTF_16_LE;
    if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return UTF_16_BE;
  }
  return isUtf8(bytes) ? UTF_8 : WINDOWS;
}

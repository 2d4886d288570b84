import { fold, isUnspaced } from "../../search/terms";
import { EMPTY_WORDS } from "./words";

/** A text's telling words, folded. Scripts without spaces give their pairs of characters. */
export function topicsOf(text: string): string[] {
  const words = fold(text.replace(/\S+@\S+|https?:\S+/g, " ")).match(/[\p{L}\p{M}]+(?:'\p{L}+)?/gu) ?? [];
  const telling = words.flatMap((word) => {
    if (isUnspaced(word)) return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
    const bare = word.replace(/'s$/, "");
    return bare.length > 2 && !EMPTY_WORDS.has(bare) ? bare : [];
  });
  return [...new Set(telling)];
}

/** So that "proofs" meets "proof", and "printing" meets "print". */
export function stemsOf(text: string): Set<string> {
  return new Set(
    topicsOf(text).map((word) => word.replace(/(?<=.{3})(?<!s)s$/, "").replace(/(?<=.{4})(?:ing|ed|e)$/, "")),
  );
}

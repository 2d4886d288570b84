/**
 * Escapes words for one line of a note, so that Markdown and Obsidian's plugins show them as they are. They cannot
 * become a link, an embed, a tag, HTML, code, a comment, a field, or the start of a block.
 */
export function escapeAsPlainText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[\\[<`^|]|(?<![\p{L}\p{N}])#|(?<=%)%|(?<=\$)\$|(?<=:):|(?<=\{)\{/gu, "\\$&")
    .replace(/^[-+*>=~_]/, "\\$&")
    .replace(/(?<=^\d+)[.)](?= |$)|(?<=^\W*sens\w*\W*):/i, "\\$&");
}

export function unescapeMarkdown(text: string): string {
  return text.replace(/\\([!-/:-@[-`{-~])/g, "$1");
}

/** Returns a pattern that finds a text in a note, however it has been escaped or wrapped. */
export function patternForEscapedText(text: string): RegExp {
  const source = text
    .replace(/[!-/:-@[-`{-~]/g, (mark) => String.raw`\\?\x${mark.charCodeAt(0).toString(16)}`)
    .replace(/\s+/g, String.raw`\s+`);
  return new RegExp(source, "g");
}

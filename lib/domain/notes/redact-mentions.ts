// Docket writes Log lines that name source notes, and URLs of cards, into notes. Those sources and cards can be more
// sensitive than the note, so each reader is shown only the mentions whose targets they may see.
import { CHANNEL_TRAITS } from "../intake/channels";
import { HIDDEN_LINK_PLACEHOLDER } from "./summary-links";

export const CARD_URL_PATTERN =
  /(?:\[([^[\]]*)\]\()?<?https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?\/[ct]\/([CT]-\d+)>?(\))?/gi;

export const INTAKE_LOG_LINE = new RegExp(
  String.raw`^- \d{4}-\d\d-\d\d (?:${Object.values(CHANNEL_TRAITS)
    .map(({ logLabel }) => logLabel)
    .join("|")}): \[\[([^\]|#\n]+)[^\n]*`,
  "gm",
);

export interface MentionVisibility {
  source(target: string): boolean;
  card(ref: string): boolean;
}

const NO_MENTIONS_VISIBLE: MentionVisibility = { source: () => false, card: () => false };

/**
 * Removes a note's mentions of sources and cards that the reader may not see. A hidden Log line is left blank, so that
 * the other lines keep their numbers.
 */
export function redactHiddenMentions(text: string, maySee = NO_MENTIONS_VISIBLE): string {
  return text
    .replace(INTAKE_LOG_LINE, (line, target: string) => (maySee.source(target) ? line : ""))
    .replace(
      CARD_URL_PATTERN,
      (address, label: string | undefined, ref: string, closing: string | undefined) =>
        maySee.card(ref) ? address : HIDDEN_LINK_PLACEHOLDER + (label === undefined ? (closing ?? "") : ""),
    );
}

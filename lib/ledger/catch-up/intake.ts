import { isInFolder } from "@/lib/domain/notes/resolve";
import { isNotePath, noteNameFromPath } from "@/lib/domain/work/note-ref";
import { type AgendaQuery, type AgendaSection, EMPTY_SECTION, firstOfSection } from "../agenda/section";
import { listInbox } from "../inbox/items";
import { listIntakeRulesByState } from "../intake/rules";

export function unfiledInboxSection({ ctx, focus: { domain }, limit }: AgendaQuery): AgendaSection {
  const { total, items } = listInbox(ctx, { domain, limit });
  return {
    total,
    items: items.map(({ id, title, question, createdAt }) => ({
      kind: "inbox",
      id,
      title,
      detail: question?.text ?? "Unfiled",
      at: createdAt,
    })),
  };
}

/**
 * Returns the files in the vault's inbox folder. Agents' drafts are left out, because they reach the owner through
 * review. The section is empty when a domain is chosen, because notes have no domain.
 */
export function vaultInboxSection({ ctx: { vault, settings }, focus, limit }: AgendaQuery): AgendaSection {
  if (!vault || focus.domain !== undefined) return EMPTY_SECTION;
  const { inbox, drafts } = vault.folders(settings.vaultFolders);
  const paths = vault.filesIn(inbox).filter((path) => drafts === inbox || !isInFolder(path, drafts));
  return firstOfSection(paths, limit, (path) => ({
    kind: isNotePath(path) ? "note" : "file",
    id: path,
    title: noteNameFromPath(path),
    detail: "In the vault's inbox",
  }));
}

export function proposedRulesSection({ ctx }: AgendaQuery): AgendaSection {
  const proposed = listIntakeRulesByState(ctx, "proposed");
  return {
    total: proposed.length,
    items: proposed.map(({ id, wording, createdAt }) => ({
      kind: "rule",
      id,
      title: wording,
      detail: "A rule, proposed from your corrections",
      at: createdAt,
    })),
  };
}

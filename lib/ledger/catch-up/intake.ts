import { isInFolder } from "@/lib/domain/notes/resolve";
import { isNotePath, noteName } from "@/lib/domain/work/note-ref";
import { NO_ITEMS, type Scope, type Section } from "../agenda/section";
import { listInbox } from "../inbox/items";
import { rulesIn } from "../intake/rules";

export function unfiled({ ctx, focus: { domain }, limit }: Scope): Section {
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

/** Agents' drafts come to the owner through review, so they are left out. Notes have no domain. */
export function inVaultInbox({ ctx: { vault, settings }, focus, limit }: Scope): Section {
  if (!vault || focus.domain !== undefined) return NO_ITEMS;
  const { inbox, drafts } = vault.folders(settings.vaultFolders);
  const paths = vault.filesIn(inbox).filter((path) => drafts === inbox || !isInFolder(path, drafts));
  return {
    total: paths.length,
    items: paths.slice(0, limit).map((path) => ({
      kind: isNotePath(path) ? "note" : "file",
      id: path,
      title: noteName(path),
      detail: "In the vault's inbox",
    })),
  };
}

export function proposedRules({ ctx }: Scope): Section {
  const proposed = rulesIn(ctx, "proposed");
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

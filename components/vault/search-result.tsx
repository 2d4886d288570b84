import { FileText, FolderKanban, SquareCheck } from "lucide-react";
import type { SearchResult } from "@/lib/contracts/views/vault";
import { cardHref, noteHref } from "../data/urls";
import { formatFolder } from "../labels/vault";
import { CardStatusBadge } from "./card-state";

export const SEARCH_RESULT_ICONS = { note: FileText, case: FolderKanban, task: SquareCheck };

export function searchResultHref({ path, ref = "" }: SearchResult): string {
  return path === undefined ? cardHref(ref) : noteHref({ path });
}

export function SearchResultLocation({ result: { ref, state, path = "" } }: { result: SearchResult }) {
  if (!ref || !state) return formatFolder(path);
  return (
    <span className="flex items-center gap-2">
      {ref} <CardStatusBadge cardRef={ref} state={state} />
    </span>
  );
}

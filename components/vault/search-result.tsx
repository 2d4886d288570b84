import { FileText, FolderKanban, SquareCheck } from "lucide-react";
import type { SearchResult } from "@/lib/contracts/views/vault";
import { cardHref, noteHref } from "../data/address";
import { folderTrail } from "../words/vault";
import { CardState } from "./card-state";

export const RESULT_ICONS = { note: FileText, case: FolderKanban, task: SquareCheck };

export function hrefOfResult({ path, ref = "" }: SearchResult): string {
  return path === undefined ? cardHref(ref) : noteHref({ path });
}

export function WhereItIs({ result: { ref, state, path = "" } }: { result: SearchResult }) {
  if (!ref || !state) return folderTrail(path);
  return (
    <span className="flex items-center gap-2">
      {ref} <CardState cardRef={ref} state={state} />
    </span>
  );
}

import type { CaseRow } from "@/lib/contracts/views/cards";
import { ENDED_LANES, LANES } from "@/lib/domain/work/case";
import { useWholeList } from "../data/queries";

const OPEN_LANES = LANES.filter((lane) => !ENDED_LANES.includes(lane));

export function useOpenCases(): CaseRow[] {
  return useWholeList("listCases", { lane: OPEN_LANES }).data ?? [];
}

import type { CaseRow } from "@/lib/contracts/views/cards";
import { BOARD_LANES, ENDED_LANES, type Lane as LaneName, LANES } from "@/lib/domain/work/case";
import { useApiMutation } from "../data/use-api-mutation";
import { useHasPermission } from "../data/session";
import { usePagedList } from "../data/queries";
import { useCardMoves } from "../moves/context";
import { LANE_LABELS } from "../labels/labels";
import { renderCaseTile } from "./card-tiles";
import { caseDefaultsFromFilter, clearSearchIfCardHidden } from "./filter-defaults";
import { Kanban } from "./kanban";
import { BoardLane, LANE_QUERY_OPTIONS } from "./lane";
import { caseLaneQuery, type BoardFilter, hasActiveFilters } from "./queries";
import { SelectedCasesToolbar, useMoveSelectedCases } from "./selected-cases";
import { useCardSelection } from "./selection";

const EMPTY_LANE_TEXT: Record<LaneName, string> = {
  todo: "A case is an outcome that you are after. Add one with +.",
  doing: "A case comes here when one of its tasks is claimed, or when you drag it.",
  waiting: "Drag a case here while it is in other hands.",
  done: "Finished cases stay here.",
  someday: "For what you may take up later.",
  paused: "Agents claim nothing from a paused case.",
  dropped: "For what you decided against.",
  area: "An area has no end: the house, health, the car. It holds repeats and lists.",
};

export function CaseBoard({ filter, withOffBoard }: { filter: BoardFilter; withOffBoard: boolean }) {
  const { moveCase } = useCardMoves();
  const { count, countWith } = useCardSelection();
  const moveSelected = useMoveSelectedCases();
  return (
    <>
      <Kanban<CaseRow>
        face={renderCaseTile}
        countWith={countWith}
        onDrop={({ card, lane, after }, slot) => {
          const to = [slot.lane as LaneName, slot.after?.id ?? null] as const;
          if (slot.lane === lane && slot.after?.id === after?.id) return;
          if (countWith(card) > 1) moveSelected(...to);
          else moveCase(card, ...to);
        }}
      >
        {(held) =>
          (withOffBoard ? LANES : BOARD_LANES).map((lane) => (
            <CaseLane key={lane} lane={lane} filter={filter} held={held} />
          ))
        }
      </Kanban>
      {count > 0 && <SelectedCasesToolbar />}
    </>
  );
}

function CaseLane({
  lane,
  filter,
  held,
}: {
  lane: LaneName;
  filter: BoardFilter;
  held: CaseRow | undefined;
}) {
  const act = useApiMutation();
  const list = usePagedList("listCases", caseLaneQuery(lane, filter), LANE_QUERY_OPTIONS);
  const may = useHasPermission("updateCase");
  const send = async (title: string) => {
    const added = await act(
      "createCase",
      { title, lane, ...caseDefaultsFromFilter(filter) },
      { quiet: true },
    );
    if (added.ok) clearSearchIfCardHidden(filter, title);
    return added;
  };
  return (
    <BoardLane
      ordered
      welcomes
      id={lane}
      title={LANE_LABELS[lane]}
      empty={hasActiveFilters(filter) ? "Nothing here matches." : EMPTY_LANE_TEXT[lane]}
      onRequest={ENDED_LANES.includes(lane)}
      list={list}
      face={renderCaseTile}
      held={held}
      movable={may}
      add={may ? { noun: "case", send } : undefined}
    />
  );
}

import type { CaseRow } from "@/lib/contracts/views/cards";
import { BOARD_LANES, ENDED_LANES, type Lane as LaneName, LANES } from "@/lib/domain/work/case";
import { usePagedList } from "../data/queries";
import { useCan } from "../data/session";
import { useFormMutation } from "../data/use-api-mutation";
import { LANE_LABELS } from "../labels/labels";
import { useCardMoves } from "../moves/context";
import { renderCaseTile } from "./card-tiles";
import { caseDefaultsFromFilter } from "./filter-defaults";
import { Kanban } from "./kanban";
import { BoardLane, LANE_QUERY_OPTIONS } from "./lane";
import { caseLaneQuery, type BoardFilter } from "./queries";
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
        renderCard={renderCaseTile}
        countWith={countWith}
        onDrop={({ card, lane, after }, target) => {
          const to = [target.lane as LaneName, target.after?.id ?? null] as const;
          if (target.lane === lane && target.after?.id === after?.id) return;
          if (countWith(card) > 1) moveSelected(...to);
          else moveCase(card, ...to);
        }}
      >
        {(dragged) =>
          (withOffBoard ? LANES : BOARD_LANES).map((lane) => (
            <CaseLane key={lane} lane={lane} filter={filter} dragged={dragged} />
          ))
        }
      </Kanban>
      {count > 0 && <SelectedCasesToolbar />}
    </>
  );
}

function CaseLane({ lane, filter, dragged }: { lane: LaneName; filter: BoardFilter; dragged?: CaseRow }) {
  const act = useFormMutation();
  const list = usePagedList("listCases", caseLaneQuery(lane, filter), LANE_QUERY_OPTIONS);
  const may = useCan("updateCase");
  const send = (title: string) => act("createCase", { title, lane, ...caseDefaultsFromFilter(filter) });
  return (
    <BoardLane
      ordered
      acceptsDrop
      id={lane}
      title={LANE_LABELS[lane]}
      filter={filter}
      empty={EMPTY_LANE_TEXT[lane]}
      onRequest={ENDED_LANES.includes(lane)}
      list={list}
      renderCard={renderCaseTile}
      dragged={dragged}
      movable={may}
      add={may && { noun: "case", send }}
    />
  );
}

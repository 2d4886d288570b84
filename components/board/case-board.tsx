import type { CaseRow } from "@/lib/contracts/views/cards";
import { BOARD_LANES, ENDED_LANES, type Lane as LaneName, LANES } from "@/lib/domain/work/case";
import { useAct } from "../data/act";
import { useMay } from "../data/desk";
import { useList } from "../data/queries";
import { useMoves } from "../moves/context";
import { LANE } from "../words/labels";
import { caseFace } from "./faces";
import { caseFieldsUnder, keepInSight } from "./in-sight";
import { Kanban } from "./kanban";
import { Lane, LANE_READING } from "./lane";
import { caseLaneQuery, type Filter, isNarrowed } from "./queries";
import { SelectedCases, useMoveSelected } from "./selected-cases";
import { useSelection } from "./selection";

const EMPTY: Record<LaneName, string> = {
  todo: "A case is an outcome that you are after. Add one with +.",
  doing: "A case comes here when one of its tasks is claimed, or when you drag it.",
  waiting: "Drag a case here while it is in other hands.",
  done: "Finished cases stay here.",
  someday: "For what you may take up later.",
  paused: "Agents claim nothing from a paused case.",
  dropped: "For what you decided against.",
  area: "An area has no end: the house, health, the car. It holds repeats and lists.",
};

export function CaseBoard({ filter, withOffBoard }: { filter: Filter; withOffBoard: boolean }) {
  const { moveCase } = useMoves();
  const { count, countWith } = useSelection();
  const moveSelected = useMoveSelected();
  return (
    <>
      <Kanban<CaseRow>
        face={caseFace}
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
      {count > 0 && <SelectedCases />}
    </>
  );
}

function CaseLane({ lane, filter, held }: { lane: LaneName; filter: Filter; held: CaseRow | undefined }) {
  const act = useAct();
  const list = useList("listCases", caseLaneQuery(lane, filter), LANE_READING);
  const may = useMay("updateCase");
  const send = async (title: string) => {
    const added = await act("createCase", { title, lane, ...caseFieldsUnder(filter) }, { quiet: true });
    if (added.ok) keepInSight(filter, title);
    return added;
  };
  return (
    <Lane
      ordered
      welcomes
      id={lane}
      title={LANE[lane]}
      empty={isNarrowed(filter) ? "Nothing here matches." : EMPTY[lane]}
      onRequest={ENDED_LANES.includes(lane)}
      list={list}
      face={caseFace}
      held={held}
      movable={may}
      add={may ? { noun: "case", send } : undefined}
    />
  );
}

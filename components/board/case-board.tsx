import type { CaseRow } from "@/lib/contracts/views/cards";
import { BOARD_LANES, type Lane as LaneName, LANES } from "@/lib/domain/work/case";
import { useAct } from "../data/act";
import { useDomain, useMay } from "../data/desk";
import { useList } from "../data/queries";
import { useMoves } from "../moves/context";
import { LANE } from "../words/labels";
import { caseFace } from "./faces";
import { Kanban } from "./kanban";
import { Lane } from "./lane";
import { caseLaneQuery } from "./queries";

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

export function CaseBoard({ withOffBoard }: { withOffBoard: boolean }) {
  const { moveCase } = useMoves();
  return (
    <Kanban<CaseRow>
      face={caseFace}
      onDrop={({ card, lane, after }, slot) => {
        if (slot.lane !== lane || slot.after?.id !== after?.id)
          moveCase(card, slot.lane as LaneName, slot.after?.id ?? null);
      }}
    >
      {(held) =>
        (withOffBoard ? LANES : BOARD_LANES).map((lane) => <CaseLane key={lane} lane={lane} held={held} />)
      }
    </Kanban>
  );
}

function CaseLane({ lane, held }: { lane: LaneName; held: CaseRow | undefined }) {
  const act = useAct();
  const domain = useDomain();
  const list = useList("listCases", caseLaneQuery(lane, domain));
  const may = useMay("updateCase");
  const add = {
    noun: "case",
    send: (title: string) => act("createCase", { title, lane, domain }, { quiet: true }),
  };
  return (
    <Lane
      ordered
      welcomes
      id={lane}
      title={LANE[lane]}
      empty={EMPTY[lane]}
      list={list}
      face={caseFace}
      held={held}
      movable={may}
      add={may ? add : undefined}
    />
  );
}

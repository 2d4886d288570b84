import { Board } from "@/components/board/board";
import { caseLaneQuery, filterIn, taskColumnQuery } from "@/components/board/queries";
import { paged } from "@/components/data/keys";
import { keysOf } from "@/lib/domain/values";
import { BOARD_LANES } from "@/lib/domain/work/case";
import { COLUMNS } from "@/lib/domain/work/lifecycle";
import { chosenDomain, type PageProps, Prefetched } from "../prefetched";

export const metadata = { title: "Board" };

export default async function Page(props: PageProps) {
  const params = await props.searchParams;
  const filter = filterIn(params, await chosenDomain(props));
  const wanted =
    params.view === "tasks"
      ? keysOf(COLUMNS).map((column) => paged("listTasks", taskColumnQuery(column, filter)))
      : BOARD_LANES.map((lane) => paged("listCases", caseLaneQuery(lane, filter)));
  return (
    <Prefetched wanted={wanted}>
      <Board />
    </Prefetched>
  );
}

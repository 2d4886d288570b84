import type { Input } from "@/lib/contracts/operations";
import type { InboxItemView } from "@/lib/contracts/views/intake";
import { useAct } from "../data/act";
import { dropFromLists } from "../data/optimistic";

type Filing = Omit<Input<"fileInboxItem">, "id">;

const DONE: Record<Filing["as"], string> = {
  task: "Filed as a to-do",
  case: "Filed as a case",
  idea: "Kept as an idea",
  note: "Filed as a note",
  archived: "Archived",
  answered: "Filed",
};

export function useFiling({ id }: InboxItemView) {
  const act = useAct();
  return (filing: Filing) =>
    act(
      "fileInboxItem",
      { id, ...filing },
      {
        done: DONE[filing.as],
        // An answer can be met with a further question, so that item stays until the server has spoken.
        optimistic: filing.as === "answered" ? undefined : (client) => dropFromLists(client, "listInbox", id),
      },
    );
}

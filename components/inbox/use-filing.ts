import type { OperationInput } from "@/lib/contracts/operations";
import type { InboxItemView } from "@/lib/contracts/views/intake";
import { useApiMutation } from "../data/use-api-mutation";
import { removeFromCachedLists } from "../data/optimistic";

type FilingInput = Omit<OperationInput<"fileInboxItem">, "id">;

const SUCCESS_MESSAGES: Record<FilingInput["as"], string> = {
  task: "Filed as a to-do",
  case: "Filed as a case",
  idea: "Kept as an idea",
  note: "Filed as a note",
  archived: "Archived",
  answered: "Filed",
};

export function useFileInboxItem({ id, version }: InboxItemView) {
  const act = useApiMutation();
  return (filing: FilingInput) =>
    act(
      "fileInboxItem",
      { id, expectedVersion: version, ...filing },
      {
        done: SUCCESS_MESSAGES[filing.as],
        // Answering a question may lead to another question, so an answered item stays in the list until the
        // server responds.
        optimistic:
          filing.as === "answered" ? undefined : (client) => removeFromCachedLists(client, "listInbox", id),
      },
    );
}

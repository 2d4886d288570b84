import { useSearchParams } from "next/navigation";
import type { PropsWithChildren } from "react";
import { setQueryParams } from "../data/urls";
import { createLazyDialog } from "../ui/lazy-dialog";
import { OpenCardInSheetContext } from "./card-link";

// The sheet is loaded lazily because it includes the Markdown renderer, which is as large as the whole board.
const CardSheet = createLazyDialog(async () => (await import("./card")).CardSheet);

/** Makes the card links inside it open in a side sheet. The URL says which card is open. */
export function WithCardSheet({ children }: PropsWithChildren) {
  const card = useSearchParams().get("card");
  return (
    <OpenCardInSheetContext value>
      {children}
      {card && <CardSheet cardRef={card} onClose={() => setQueryParams({ card: null })} />}
    </OpenCardInSheetContext>
  );
}

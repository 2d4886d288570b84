import { type ReactNode, useState } from "react";
import { getRefusalFromError } from "@/lib/domain/decision";
import { parseCardRef } from "@/lib/domain/work/card";
import { useApiQuery } from "../data/queries";
import { useIsOwner } from "../data/session";

/** A dialog holds its own copy of a card's words, so it has to close when that card is hidden from the person. */
export function useCardDialog() {
  const [shown, setShown] = useState<{ ref: string; dialog: ReactNode }>();
  const id = shown?.ref ?? "";
  const enabled = !useIsOwner() && shown !== undefined;
  const { error } = useApiQuery(
    parseCardRef(id)?.kind === "case" ? "getCase" : "getTask",
    { id },
    { enabled },
  );
  if (getRefusalFromError(error)?.code === "not_found") setShown(undefined);
  return {
    dialog: shown?.dialog,
    open: ({ ref }: { ref: string }, dialog: ReactNode) => setShown({ ref, dialog }),
    close: () => setShown(undefined),
  };
}

interface Filed {
  state: string;
  caseId: string | null;
  entityNotes: string[];
  taskIds?: string[];
}

/** Whether a message has been filed, wholly or with the rest of it left in the inbox. */
export function hasBeenFiled({ state, caseId, entityNotes, taskIds = [] }: Filed): boolean {
  return (
    state === "applied" || (state === "inbox" && (caseId !== null || entityNotes.length + taskIds.length > 0))
  );
}

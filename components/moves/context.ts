import { createContext, use } from "react";
import type { CaseRow, TaskRow } from "@/lib/contracts/views/cards";
import type { Lane } from "@/lib/domain/work/case";
import type { TaskStatus } from "@/lib/domain/work/task";

/**
 * Functions that move a card, opening a form first if the move needs more input. The board and the card view
 * share them, so both ask the same questions.
 */
interface CardMoveActions {
  moveTask: (task: TaskRow, to: TaskStatus) => unknown;
  moveCase: (card: CaseRow, lane: Lane, after?: string | null) => unknown;
  editPolicy: (task: TaskRow) => void;
}

export const CardMovesContext = createContext<CardMoveActions | null>(null);

export function useCardMoves(): CardMoveActions {
  const moves = use(CardMovesContext);
  if (!moves) throw new Error("This component belongs inside <CardMovesProvider>.");
  return moves;
}

import { BoardScreen } from "@/components/board/board";

export const metadata = { title: "Board" };

export default function Page() {
  return <BoardScreen />;
}

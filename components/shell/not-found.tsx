import { SearchX } from "lucide-react";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { EmptyState } from "../ui/page";

export function NotFound() {
  return (
    <EmptyState icon={SearchX} title="There is nothing at this address">
      <p>Check the ref, or look for the card on the board.</p>
      <Link href="/board" className={buttonClass()}>
        Go to the board
      </Link>
    </EmptyState>
  );
}

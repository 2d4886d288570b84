import { SearchX } from "lucide-react";
import { ButtonLink } from "../ui/link";
import { EmptyState } from "../ui/page";

export function NotFound() {
  return (
    <EmptyState icon={SearchX} title="There is nothing at this address">
      <p>Check the ref, or look for the card on the board.</p>
      <ButtonLink href="/board">Go to the board</ButtonLink>
    </EmptyState>
  );
}

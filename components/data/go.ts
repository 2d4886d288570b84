import { useRouter } from "next/navigation";
import { toast } from "sonner";

let isLost = false;

export function noteServerLost(lost: boolean): void {
  isLost = lost;
}

/** With the server gone, Next.js would leave for the browser's error page, and take what was typed with it. */
export function checkMayLeave(): boolean {
  if (isLost) toast.error("That page cannot be opened until Docket is back.", { id: "cannot leave" });
  return !isLost;
}

export function useGo(): (href: string) => void {
  const router = useRouter();
  return (href) => {
    if (checkMayLeave()) router.push(href);
  };
}

import { useRouter } from "next/navigation";
import { toast } from "sonner";

let isServerUnreachable = false;

export function setServerUnreachable(lost: boolean): void {
  isServerUnreachable = lost;
}

/**
 * Returns false and shows a toast if the server is unreachable. Navigating then would open the browser's
 * error page and lose unsaved input.
 */
export function checkCanNavigate(): boolean {
  if (isServerUnreachable)
    toast.error("That page cannot be opened until Docket is back.", { id: "cannot leave" });
  return !isServerUnreachable;
}

export function useNavigate(): (href: string) => void {
  const router = useRouter();
  return (href) => {
    if (checkCanNavigate()) router.push(href);
  };
}

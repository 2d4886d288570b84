import { useEffect, useEffectEvent, useState } from "react";
import { toast } from "sonner";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { usePagedList } from "../data/queries";
import { useIsOwner, useNow } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";

/** Shows the owner each to-do whose time comes while this page is open. */
export function DueReminders() {
  const now = useNow();
  const [openedAt] = useState(now);
  const { items } = usePagedList("listAgenda", { view: "timed" }, { enabled: useIsOwner() });
  return items
    .filter(({ kind, at = "" }) => kind === "todo" && openedAt < at && at <= now)
    .map((item) => <DueReminder key={`${item.id} ${item.at ?? ""}`} item={item} />);
}

/** The toast stays until it is answered, or until the to-do is done or moved somewhere else. */
function DueReminder({ item: { id, ref = "", title, dueAt = "", occurrence } }: { item: AgendaItem }) {
  const act = useApiMutation();
  const finish = useEffectEvent(
    () => void act("completeTask", { id, occurrence }, { done: `${ref} is done` }),
  );
  const show = useEffectEvent(() =>
    toast(title, {
      description: `Due at ${dueAt}`,
      duration: Infinity,
      cancel: { label: "Dismiss", onClick: () => undefined },
      action: { label: "Done", onClick: () => finish() },
    }),
  );
  useEffect(() => {
    const shown = show();
    return () => void toast.dismiss(shown);
  }, []);
  return null;
}

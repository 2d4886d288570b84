import { counted } from "../text";
import { type Arrival, ARRIVALS } from "./record";

const NOUN: Partial<Record<Arrival, string>> = { draft: "draft", ready: "to-do" };

/** Such as "2 drafts, 1 to-do, 5 closed". */
export function sayArrivals(counts: Partial<Record<Arrival, number>>): string {
  return ARRIVALS.flatMap((status) => {
    const [count, noun] = [counts[status], NOUN[status]];
    if (!count) return [];
    return noun ? counted(count, noun) : `${count.toLocaleString("en")} ${status}`;
  }).join(", ");
}

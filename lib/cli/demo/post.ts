import type { Input } from "@/lib/contracts/operations";
import type { Stage } from "./story";

/** A morning's voice notes and mail: two that file themselves, a question, and an idea. */
export async function bringPost({ cast: { owner }, ago }: Stage): Promise<void> {
  const bring = (seconds: number, item: Input<"fileItem">["item"]) => {
    ago(seconds);
    return owner("fileItem", { item });
  };
  await bring(90, {
    channel: "voice",
    text: "Just spoke to Marisol about the café menus. I need to send her a price by Friday.",
  });
  await bring(70, {
    channel: "mail",
    from: "Marisol Example <marisol@tidewater.example>",
    title: "Café menus",
    text: "Hello,\n\nCould you also quote for a version in large print?\n\nThanks,\nMarisol",
  });
  await bring(50, { channel: "voice", text: "Idea: a tide table as a fridge magnet." });
  await bring(30, {
    channel: "voice",
    text: "That little place by the station with the blue door, lovely soup.",
  });
  ago(0);
}

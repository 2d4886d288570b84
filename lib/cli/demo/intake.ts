import type { OperationInput } from "@/lib/contracts/operations";
import type { DemoSeedContext } from "./work";

/**
 * Seeds the demo with voice notes and mail: two that are filed automatically, one that needs a question, and an idea.
 */
export async function seedDemoIntake({
  participants: { owner },
  setClockBack: ago,
}: DemoSeedContext): Promise<void> {
  const bring = (seconds: number, item: OperationInput<"fileItem">["item"]) => {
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

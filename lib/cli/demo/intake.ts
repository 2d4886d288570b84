import type { OperationInput } from "@/lib/contracts/operations";
import type { DemoContext } from "./work";

/** Adds two items that are filed automatically, one that needs a question, and an idea. */
export async function seedDemoIntake({ participants: { owner }, setClockBack }: DemoContext): Promise<void> {
  const fileItem = (seconds: number, item: OperationInput<"fileItem">["item"]) => {
    setClockBack(seconds);
    return owner("fileItem", { item });
  };
  await fileItem(90, {
    channel: "voice",
    text: "Just spoke to Marisol about the café menus. I need to send her a price by Friday.",
  });
  await fileItem(70, {
    channel: "mail",
    from: "Marisol Example <marisol@tidewater.example>",
    title: "Café menus",
    text: "Hello,\n\nCould you also quote for a version in large print?\n\nThanks,\nMarisol",
  });
  await fileItem(50, { channel: "voice", text: "Idea: a tide table as a fridge magnet." });
  await fileItem(30, {
    channel: "voice",
    text: "That little place by the station with the blue door, lovely soup.",
  });
  setClockBack(0);
}

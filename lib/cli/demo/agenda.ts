import { addDays } from "@/lib/domain/agenda/time";
import type { DemoContext } from "./work";

/** Seeds the demo with the owner's personal week: repeating tasks, appointments, lists and someday items. */
export async function seedDemoAgenda({ participants: { owner }, today }: DemoContext): Promise<void> {
  const day = (offset: number) => addDays(today, offset);
  const capture = async (text: string, caseId?: string) => {
    const { title, fields } = await owner("readCapture", { text });
    await owner("createTask", { title, caseId, ...fields });
  };

  const freeHours = { mon: 9, tue: 9, wed: 9, thu: 9, fri: 9, sat: 4 };
  await owner("updateSettings", { capacity: true, freeHours });
  const { id: house } = await owner("createCase", { title: "The house", lane: "area", domain: "life" });
  await capture("Pay the rent every month on the 31st !hard", house);
  await capture("Put the bins out every Tuesday @home 5m", house);
  await capture("Book the boiler’s service @phone 15m", house);
  await capture("Return the library books #life @errands 30m");
  await capture("Learn to make sourdough #life someday");
  await owner("updateLists", {
    id: house,
    heading: "Groceries",
    add: ["Oats", "Lemons", "Washing-up liquid"],
  });

  await owner("addAppointment", {
    title: "Dentist",
    on: day(2),
    at: "09:30",
    minutes: 45,
    place: "Harbour Street",
    domain: "life",
  });
  await owner("addAppointment", {
    kind: "commitment",
    title: "Studio hours",
    on: day(-14),
    at: "10:00",
    endsAt: "16:00",
    repeat: { unit: "week", weekdays: ["mon", "tue", "wed", "thu"] },
  });
  await owner("planWeek", { week: "current", focus: "Get the timetable page signed off" });
}

import * as z from "zod";

/**
 * The JavaScript for Automation script that drives Apple Reminders. It searches every list for a nudge's key, since
 * the owner may have moved the reminder, but writes only to the configured list. `whose` ignores case and matches
 * substrings, so its results are checked again.
 */
export const APPLE_REMINDERS_SCRIPT = String.raw`function run(argv) {
  const input = JSON.parse(argv[0]);
  let writing = false;

  function marked(within) {
    return within.reminders
      .whose({ body: { _contains: input.marker } })()
      .filter((reminder) => reminder.body().split(/[\r\n]/).some((line) => line.trim() === input.marker));
  }

  function act(app) {
    if (input.action === "find") return { found: marked(app).length > 0 };
    const lists = app.lists().filter((list) => list.name().normalize() === input.list.normalize());
    if (lists.length !== 1) return { lists: lists.length };
    if (input.action === "verify") return { found: true };

    if (input.action === "update") {
      const open = marked(lists[0]).find((reminder) => !reminder.completed());
      if (!open) return { found: false };
      writing = true;
      open.name = input.name;
      open.body = input.body;
    } else if (marked(app).length === 0) {
      // The reminder is set for a minute from now, because Reminders alerts only for a time in the future.
      const remindMeDate = new Date(Date.now() + 60000);
      writing = true;
      lists[0].reminders.push(app.Reminder({ name: input.name, body: input.body, remindMeDate }));
    }
    return { found: true };
  }

  try {
    return JSON.stringify(act(Application("Reminders")));
  } catch (error) {
    return JSON.stringify({ error: String(error.message), number: error.errorNumber, writing });
  }
}`;

export const RemindersScriptReply = z.union([
  z.object({ found: z.boolean() }),
  z.object({ lists: z.number() }),
  z.object({ error: z.string(), number: z.number().optional(), writing: z.boolean() }),
]);

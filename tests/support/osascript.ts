import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

export interface Reminder {
  name: string;
  body: string | null;
  completed: boolean;
  remindMeDate?: string;
}

export interface FakeMacState {
  lists: { name: string; reminders: Reminder[] }[];
  notifications: { title: string; message: string }[];
  /** Each run's script and arguments. */
  calls: { script: string; args: string[] }[];
  /** macOS withholds permission to use Reminders. */
  denied: boolean;
  /** Happens once, as soon as a reminder has been written. "kill parent" is SIGKILL: never use it in the test's process. */
  afterWrite: "kill parent" | "die" | "time out" | null;
}

/** Puts an `osascript` in the folder. It is found by a process that has the `PATH` given here. */
export function installFakeOsascript(folder: string, lists = ["Docket"]) {
  const file = path.join(folder, "mac.json");
  const state = (): FakeMacState => JSON.parse(readFileSync(file, "utf8"));
  const save = (next: FakeMacState) => writeFileSync(file, JSON.stringify(next));
  function change(edit: (state: FakeMacState) => unknown): void {
    const next = state();
    edit(next);
    save(next);
  }

  mkdirSync(folder, { recursive: true });
  const command = [process.execPath, path.join(import.meta.dirname, "osascript-program.cjs"), file]
    .map((word) => `'${word.replaceAll("'", "'\\''")}'`)
    .join(" ");
  writeFileSync(path.join(folder, "osascript"), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  save({
    lists: lists.map((name) => ({ name, reminders: [] })),
    notifications: [],
    calls: [],
    denied: false,
    afterWrite: null,
  });

  return {
    PATH: [folder, process.env.PATH].join(path.delimiter),
    state,
    change,
    set: (fields: Partial<FakeMacState>) => change((state) => Object.assign(state, fields)),
    /** Those of every list. */
    reminders: () =>
      state().lists.flatMap(({ name, reminders }) => reminders.map((one) => ({ list: name, ...one }))),
    /** Ticks one off, by its place in `reminders()`. */
    complete: (index = 0) =>
      change(({ lists }) => (lists.flatMap((list) => list.reminders)[index]!.completed = true)),
  };
}
export type FakeOsascript = ReturnType<typeof installFakeOsascript>;

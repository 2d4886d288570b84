// Runs a JavaScript for Automation script against a Reminders that lives in a JSON file. See osascript.ts.
const { readFileSync, renameSync, writeFileSync } = require("node:fs");
const vm = require("node:vm");

const [file = "", ...words] = process.argv.slice(2);
const [script = "", ...args] = words.slice(3);
/** @type {import("./osascript").FakeMacState} */
const state = JSON.parse(readFileSync(file, "utf8"));

function save() {
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(state));
  renameSync(`${file}.${process.pid}`, file);
}

/** @type {(errorNumber: number, message: string) => never} */
const raise = (errorNumber, message) => {
  throw Object.assign(new Error(message), { errorNumber });
};

/** Permission is asked for with the first event, and not when the application is named. */
function sendEvent() {
  if (state.denied) raise(-1743, "An error occurred.");
}

function written() {
  const { afterWrite } = state;
  state.afterWrite = null;
  save();
  if (afterWrite === "time out") raise(-1712, "AppleEvent timed out.");
  if (afterWrite === "kill parent") process.kill(process.ppid, "SIGKILL");
  if (afterWrite) process.kill(process.pid, "SIGKILL");
}

/**
 * A property is read by calling it, and written by assigning to it.
 * @param {any} reminder
 */
function reminderOf(reminder) {
  return new Proxy(reminder, {
    get: (_, name) => () => reminder[name],
    set(_, name, value) {
      reminder[name] = value;
      written();
      return true;
    },
  });
}

/** @param {() => any[]} all */
function elementsOf(all) {
  const elements = () => {
    sendEvent();
    return all().map(reminderOf);
  };
  /** @param {Record<string, { _contains: string }>} tests */
  elements.whose = (tests) =>
    elementsOf(() =>
      all().filter((one) =>
        Object.entries(tests).every(([name, test]) =>
          one[name]?.toLowerCase().includes(test._contains.toLowerCase()),
        ),
      ),
    );
  return elements;
}

/** @param {(typeof state.lists)[number]} list */
function listOf(list) {
  /** @param {any} properties */
  const push = (properties) => {
    list.reminders.push({ body: null, completed: false, ...properties });
    written();
  };
  const reminders = elementsOf(() => list.reminders);
  return { name: () => list.name, reminders: Object.assign(reminders, { push }) };
}

const reminders = {
  lists() {
    sendEvent();
    return state.lists.map(listOf);
  },
  reminders: elementsOf(() => state.lists.flatMap((list) => list.reminders)),
  /** @param {object} properties */
  Reminder: (properties) => properties,
};

const current = {
  includeStandardAdditions: false,
  /** @type {(message: string, options: { withTitle: string }) => void} */
  displayNotification(message, { withTitle }) {
    if (!current.includeStandardAdditions) raise(-1708, "Message not understood.");
    state.notifications.push({ title: withTitle, message });
    save();
  },
};

/** @param {string} name */
const Application = (name) =>
  name === "Reminders" ? reminders : raise(-2700, "Application can't be found.");
Application.currentApplication = () => current;

try {
  if (words.slice(0, 3).join(" ") !== "-l JavaScript -e" || args[0]?.startsWith("-"))
    raise(-50, "Expected -l JavaScript -e, a script and its arguments.");
  state.calls.push({ script, args });
  save();
  const result = vm.runInNewContext(`${script}\n;run`, { Application })(args);
  if (result !== undefined) console.log(String(result));
} catch (/** @type {any} */ error) {
  console.error(`execution error: Error: ${error.message} (${error.errorNumber ?? -2700})`);
  process.exitCode = 1;
}

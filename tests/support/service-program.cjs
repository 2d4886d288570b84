// As much of launchctl and systemctl as Docket uses, for one job, which it really runs. See service.ts.
const { spawn } = require("node:child_process");
const { appendFileSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const [folder = "", ...args] = process.argv.slice(2);
const [verb, ...rest] = args.filter((word) => !word.startsWith("--"));
const [PID, LOADED, REFUSED] = [
  path.join(folder, "pid"),
  path.join(folder, "loaded"),
  path.join(folder, "refused"),
];

/** @param {string} file */
const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");
const pid = () => Number(read(PID));

/** @param {string} words */
function refuse(words) {
  console.error(words);
  process.exit(5);
}

/** @type {(text: string, pattern: RegExp) => string[]} */
const all = (text, pattern) => [...text.matchAll(pattern)].map(([, found = ""]) => found);

/** @param {string} text */
function fromUnit(text) {
  /** @param {string} key */
  const value = (key) =>
    all(text, new RegExp(`^${key}=(.*)`, "gm"))
      .join()
      .replaceAll("%%", "%");
  /** @param {string} key */
  const words = (key) => all(value(key), /"((?:[^"\\]|\\.)*)"/g).map((word) => word.replace(/\\(.)/g, "$1"));
  return {
    command: words("ExecStart").map((word) => word.split("$$").join("$")),
    PATH: words("Environment").join().replace("PATH=", ""),
    output: value("StandardOutput").replace("truncate:", ""),
  };
}

/** @param {string} text */
function fromPropertyList(text) {
  /** @param {string} key */
  const strings = (key) =>
    all(text.split(`<key>${key}</key>`)[1]?.split("<key>")[0] ?? "", /<string>([^<]*)/g).map((word) =>
      word.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
    );
  return {
    command: strings("ProgramArguments"),
    PATH: strings("PATH").join(),
    output: strings("StandardOutPath").join(),
  };
}

/** @param {ReturnType<typeof fromUnit>} job */
async function start({ command, PATH, output }) {
  const out = openSync(output, "a");
  // A shell stays as the job's parent, since a container's first process may never reap an orphan.
  const keep = '"$@" & echo $! > "$0"; wait; rm "$0"';
  const env = /** @type {any} */ ({ HOME: homedir(), PATH });
  spawn("/bin/sh", ["-c", keep, PID, ...command], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["ignore", out, out],
  }).unref();
  while (!pid()) await sleep(20);
}

async function stop() {
  if (pid()) process.kill(pid(), "SIGTERM");
  while (existsSync(PID)) await sleep(20);
}

/** @type {Record<string, () => unknown>} */
const VERBS = {
  enable: () => undefined,

  "daemon-reload": () => undefined,
  show: () => console.log(pid()),
  disable: stop,
  async restart() {
    await stop();
    await start(fromUnit(read(path.join(homedir(), ".config/systemd/user", rest.join()))));
  },

  print() {
    if (!existsSync(LOADED)) refuse("Could not find service");
    console.log(`${rest.join()} = {\n${pid() ? `\tpid = ${pid()}\n` : ""}}`);
  },
  async bootstrap() {
    if (existsSync(LOADED)) refuse("Bootstrap failed: 5: Input/output error");
    writeFileSync(LOADED, "");
    await start(fromPropertyList(read(rest[1] ?? "")));
  },
  async bootout() {
    await stop();
    rmSync(LOADED, { force: true });
  },
};

appendFileSync(path.join(folder, "calls"), `${args.join(" ")}\n`);
if (verb === read(REFUSED)) refuse("Not for this user.");
void (VERBS[verb ?? ""] ?? (() => refuse("Unknown command.")))();

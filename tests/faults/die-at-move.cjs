// Preloaded into a command. Kills it just before its nth renaming or removal of a file.
const fs = require("node:fs");

let left = Number(process.env.DIE_AT_MOVE);
for (const name of ["renameSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (fs.existsSync(args[0]) && --left === 0) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
require("node:module").syncBuiltinESMExports();

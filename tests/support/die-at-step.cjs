// Preloaded into a server. Once an item's text is being stored, it counts the moments around each wait for the disk
// and each rename, and kills the process at the one that DIE_AT names. The ledger's commits lie between them.
const fs = process.getBuiltinModule("node:fs");

let step = -1;
function reach() {
  if (step >= 0 && step++ === Number(process.env.DIE_AT)) process.kill(process.pid, "SIGKILL");
}

const { fsyncSync, renameSync } = fs;
const { open } = fs.promises;
// A text is opened only to be synced.
fs.promises.open = (file, ...rest) => {
  if (String(file).includes("waiting-texts")) {
    step = Math.max(step, 0);
    reach();
  }
  return open(file, ...rest);
};
fs.fsyncSync = (descriptor) => {
  reach();
  fsyncSync(descriptor);
  if (fs.fstatSync(descriptor).isDirectory()) reach();
};
fs.renameSync = (from, to) => {
  renameSync(from, to);
  reach();
};
process.getBuiltinModule("node:module").syncBuiltinESMExports();

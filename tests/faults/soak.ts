import { scratchFolder } from "../support/folders";
import { FAULTS } from "./suite";

const wanted = process.argv.slice(2);

for (const [name, run, , size] of FAULTS.filter(([one]) => wanted.length === 0 || wanted.includes(one))) {
  const { folder, remove } = scratchFolder();
  try {
    console.log(await run(folder, size));
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  } finally {
    remove();
  }
}
process.exit();

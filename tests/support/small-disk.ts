import { spawnSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { createTempFolder } from "./folders";

const succeeds = (program: string, ...args: string[]) => spawnSync(program, args).status === 0;
const mount = (folder: string) =>
  succeeds("mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs", folder);

/** It takes root on Linux. Tests that need a disk of their own are skipped elsewhere. */
export function canMountTmpfs(): boolean {
  const { folder, remove } = createTempFolder();
  const can = process.platform === "linux" && mount(folder) && succeeds("umount", folder);
  remove();
  return can;
}

/** Moves what is in the folder to a real disk of its own, for the rest of the test. */
export function moveToSmallDisk(folder: string) {
  cpSync(folder, `${folder}-copy`, { recursive: true });
  if (!mount(folder)) throw new Error(`No disk could be mounted at ${folder}.`);
  onTestFinished(() => void succeeds("umount", "--lazy", folder));
  cpSync(`${folder}-copy`, folder, { recursive: true });

  const filler = path.join(folder, ".filler");
  const remount = (how: string) => {
    if (!succeeds("mount", "-o", `remount,${how}`, folder))
      throw new Error(`${folder} could not be made ${how}.`);
  };
  return {
    fill() {
      try {
        writeFileSync(filler, Buffer.alloc(17 * 2 ** 20));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(filler),
    lock: () => remount("ro"),
    unlock: () => remount("rw"),
  };
}

import type { Command } from "commander";

export function defineImporting(_program: Command): void {}

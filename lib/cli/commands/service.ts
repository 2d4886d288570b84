import type { Command } from "commander";

export function defineService(_program: Command): void {}

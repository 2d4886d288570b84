import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["tests/**/*.test.ts"],
    // These only end a hang. Speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most of a test is spent waiting for the disk or for another process.
    maxWorkers: Math.max(2, availableParallelism() - 1),
  },
});

import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { useDesktop } from "./support/tools.mjs";

// Timeouts are generous because they only bound a failure; a busy machine must not cause one.
const project = (name, groupOrder, test) => ({
  test: { name, include: [`test/${name}/**/*.test.mjs`], sequence: { groupOrder }, ...test },
});
const withProcesses = { testTimeout: 90_000, hookTimeout: 180_000, expect: { poll: { timeout: 20_000 } } };
// Without isolation, a worker's files share one editor server and one browser.
const inEditor = {
  ...withProcesses,
  testTimeout: 300_000,
  // Windows on a desktop would take the focus from each other.
  maxWorkers: useDesktop ? 1 : 2,
  isolate: false,
  globalSetup: "test/support/editor-setup.mjs",
  setupFiles: "test/support/editor/after-file.mjs",
};
const onRequest = (name, ...rest) =>
  process.argv.some((word) => word === name || word === `--project=${name}`) ? [project(name, ...rest)] : [];

export default defineConfig({
  root: fileURLToPath(new URL("..", import.meta.url)),
  test: {
    // Many tests wait for another process, so one worker more than there are cores keeps them busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project("unit", 0, { testTimeout: 30_000, isolate: false }),
      project("integration", 0, { ...withProcesses, isolate: false }),
      // Without isolation, a worker loads Playwright once for all of its files.
      project("page", 0, {
        testTimeout: 60_000,
        expect: { poll: { timeout: 10_000, interval: 20 } },
        isolate: false,
        globalSetup: "test/support/page/setup.mjs",
      }),
      project("e2e", 1, inEditor),
      // The exhaustive comparisons with the real Droid are too slow for every run.
      ...onRequest("contract", 0, withProcesses),
      // It needs a Factory account and spends its credit.
      ...onRequest("live", 2, { ...inEditor, maxWorkers: 1 }),
    ],
  },
});

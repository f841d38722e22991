import { defineConfig } from 'vitest/config';

const MINUTE_MS = 60_000;

const withoutCluster = (name: string) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: MINUTE_MS, hookTimeout: MINUTE_MS, maxWorkers: 2 },
});

const withCluster = (name: string, ...globalSetup: string[]) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    globalSetup: ['test/support/get-programs.ts', ...globalSetup],
    // One cluster keeps two cores busy.
    fileParallelism: false,
    sequence: { groupOrder: 1 },
    testTimeout: 5 * MINUTE_MS,
    hookTimeout: 20 * MINUTE_MS,
  },
});

export default defineConfig({
  test: {
    projects: [
      withoutCluster('unit'),
      withoutCluster('replay'),
      withCluster('smoke'),
      withCluster('e2e', 'test/support/get-operators.ts'),
    ],
  },
});

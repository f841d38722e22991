import { defineConfig } from 'vitest/config';
import releases from './environments/releases.json' with { type: 'json' };

const MINUTE_MS = 60_000;

// `--source auto` turns to the publishers when a build fails, and no test may reach one. The conformance suite must.
if (!process.env.CONFORMANCE_ENV) {
  for (const { mirror } of Object.values(releases.publishers)) process.env[mirror] ??= 'http://127.0.0.1:1';
}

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
      withCluster('kubelet'),
      withCluster('e2e', 'test/support/get-operators.ts'),
    ],
  },
});

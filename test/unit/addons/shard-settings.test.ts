import { expect, it } from 'vitest';
import { safeToRun } from '../../../harness/addons/kai/shard-settings.js';

it("gives a shard's scheduler no path or address of the page's", () => {
  const args = {
    'pyroscope-address': 'http://127.0.0.1:1',
    'scheduler-conf': '/a/file',
    'max-consolidation-preemptees': '3',
  };
  const safe = safeToRun(
    { spec: { args } },
    {
      args: Object.entries(args).map(([flag, value]) => `--${flag}=${value}`),
      config: 'actions: allocate\nusageDBConfig: { connectionString: http://127.0.0.1:1 }',
    },
  );
  expect(safe.args).toContain('--max-consolidation-preemptees=3');
  expect(JSON.stringify([safe.args, safe.config])).not.toMatch(/127.0.0.1:1\b|\/a\/file/);
  expect(safe.withheld).toEqual(['--pyroscope-address', '--scheduler-conf', 'its usage database']);
});

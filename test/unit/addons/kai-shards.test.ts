import { expect, it, vi } from 'vitest';
import { ShardRenderer } from '../../../harness/addons/kai/render-shard.js';
import { ShardObserver } from '../../../harness/addons/kai/shards.js';

it('quotes the last words of a scheduler that exits while its log is being read', async () => {
  vi.spyOn(ShardRenderer.prototype, 'render').mockResolvedValue({ args: [], config: 'actions: reclame' });
  const scheduler = {
    async log() {
      Object.assign(scheduler, { exit: { code: 1, log: 'gitVersion: Not provided.\nfailed to find Action reclame' } });
      return 'gitVersion: Not provided.';
    },
  };
  const observer = new ShardObserver({
    api: { until: async () => {} },
    passCanary: async () => {},
    processes: { start: async () => scheduler, setPaused: async () => {} },
  } as never);
  const object = { apiVersion: 'kai.scheduler/v1', kind: 'SchedulingShard', metadata: { name: 'default', uid: '1' } };
  expect(await observer.read({ object, path: 'shard' })).toMatchObject({
    phase: 'failed',
    message: 'failed to find Action reclame',
  });
});

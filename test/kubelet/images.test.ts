// `--env k3s --run-images`: what only a container can show.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { readPackageFile } from '../../harness/base/package.js';
import { readAddonFiles } from '../../harness/commands/check/own-addons.js';
import { useCluster } from '../support/cluster.js';
import { describeUnless } from '../support/extras.js';
import { verdictOf } from '../support/labels.js';
import { block, directive, pod, shell } from '../support/pages.js';
import { startOnNode } from './k3s.js';
import { nodeObstacle } from './node.js';

const IMAGE = 'busybox:1.37';
const running = (name: string, script: string, spec = {}, container = {}) =>
  pod(
    name,
    { terminationGracePeriodSeconds: 0, ...spec },
    { image: IMAGE, command: ['sh', '-c', script], ...container },
  );
const never = { exec: { command: ['false'] }, periodSeconds: 1, failureThreshold: 1 };

describeUnless(nodeObstacle(), 'k3s with the images of pages', () => {
  const { tryPage, clusters, session } = useCluster(async (task) => {
    const ownAddons = await readAddonFiles([join(import.meta.dirname, 'kettle/addon.yaml')]);
    return startOnNode({ runImages: true, addons: [], ownAddons }, task);
  }, builtInAddons([]));

  it("installs a user's own chart with its values, and waits for it", async () => {
    const { api } = (await session.ready()).connection;
    const { status } = await api.get('/apis/apps/v1/namespaces/kettle-system/deployments/kettle');
    expect(status.readyReplicas).toBe(1);
    expect(clusters[0].description.versions).toHaveProperty('kettle');
  });

  it('passes the page on requests, limits and QoS', async () => {
    const results = await tryPage(readPackageFile('docs-under-test/resources.md'));
    expect(results.map(({ status }) => status)).toEqual(Array(7).fill('passed'));
    expect(results.flatMap(({ notes }) => notes)).toEqual(['Pod watchman was run as a static pod']);
  });

  it.each([
    [
      'exits with an error',
      running('a', 'echo last words; exit 3', { restartPolicy: 'Never' }),
      /exited with code 3.*last words/s,
    ],
    [
      'lacks its program',
      pod('b', { restartPolicy: 'Never' }, { image: IMAGE, command: ['train'] }),
      /executable file not found/,
    ],
    ['ends, and is restarted', running('c', 'echo hello'), /starts it again for ever/],
    [
      'never gets ready',
      running('d', 'sleep 600', {}, { readinessProbe: never }),
      /does not get ready.*Readiness probe failed/,
    ],
    ['fails its liveness probe', running('e', 'sleep 600', {}, { livenessProbe: never }), /Liveness probe failed/],
    ['lacks its image', pod('f', {}, { imagePullPolicy: 'Never' }), /ErrImageNeverPull/],
    [
      'lacks its folder',
      running(
        'g',
        'sleep 600',
        { volumes: [{ name: 'a', hostPath: { path: '/absent', type: 'Directory' } }] },
        { volumeMounts: [{ name: 'a', mountPath: '/a' }] },
      ),
      /FailedMount.*hostPath type check failed/,
    ],
  ])('fails a pod that %s', async (_, object, quote) => {
    const findings = [{ rule: 'container-failed', quote: expect.stringMatching(quote) }];
    expect(await tryPage(block(object))).toMatchObject([{ status: 'failed', findings }]);
  });

  it('fails what does not come true, and skips what the real node has no room for', async () => {
    const page = [
      directive('expect oom-killed within=3s') + block(running('calm', 'sleep 600')),
      shell('kubectl logs calm --previous'),
      directive('expect throttled') + block(running('large', 'sleep 600', {}, { resources: { limits: { cpu: 999 } } })),
    ];
    expect((await tryPage(page.join(''))).map(verdictOf)).toEqual([
      'failed expectation',
      'failed kubectl-refuses',
      'skipped not-in-environment',
    ]);
  });
});

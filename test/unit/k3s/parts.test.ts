import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { addonSpec } from '../../../harness/cluster/addon-spec.js';
import { requireLocalEngine } from '../../../harness/cluster/k3s/access.js';
import { chooseCharts } from '../../../harness/cluster/k3s/charts.js';
import { imageTag } from '../../../harness/cluster/k3s/server.js';
import { holdupOf } from '../../../harness/cluster/k3s/pods.js';
import { proxyForPulls } from '../../../harness/cluster/k3s/reaper/server.js';
import { packagePath } from '../../../harness/runtime/package.js';
import { describeUnless, lacking } from '../../support/extras.js';
import { K3S } from '../../support/options.js';

describe('k3s', () => {
  it("takes a version in the release's spelling or the image's", () => {
    expect(['v1.36.5', 'v1.36.5+k3s2', 'v1.36.5-k3s2', 'v1.37.0-rc1'].map(imageTag)).toEqual([
      'v1.36.5-k3s1',
      'v1.36.5-k3s2',
      'v1.36.5-k3s2',
      'v1.37.0-rc1-k3s1',
    ]);
  });

  it('takes only an engine on this machine', () => {
    for (const host of [undefined, '', 'unix:///a.sock', 'npipe:////./pipe/docker_engine', 'tcp://localhost:2375']) {
      requireLocalEngine(host);
    }
    expect(() => requireLocalEngine('ssh://me@build.invalid')).toThrow(/on build.invalid/);
  });

  it('pulls through a proxy that the container can reach', () => {
    const env = {
      https_proxy: 'http://proxy.invalid:3128',
      HTTP_PROXY: 'http://localhost:3128',
      NO_PROXY: 'localhost',
    };
    expect(proxyForPulls(env)).toEqual({ CONTAINERD_HTTPS_PROXY: env.https_proxy, CONTAINERD_NO_PROXY: 'localhost' });
  });

  it("tells a pod that is stuck from one that is slow, by the kubelet's words", () => {
    const pod = (phase: string, waiting?: object) => ({
      metadata: { name: 'a' },
      status: { phase, containerStatuses: [{ state: { waiting } }] },
    });
    expect(holdupOf(pod('Running'))).toBeUndefined();
    expect(holdupOf(pod('Pending', { reason: 'ContainerCreating' }))).toMatchObject({ stuck: false });
    expect(holdupOf(pod('Running', { reason: 'CrashLoopBackOff', message: 'back-off 10s' }))).toMatchObject({
      stuck: true,
      state: 'pod a: CrashLoopBackOff: back-off 10s',
    });
  });
});

describe("what depends on KAI's version", () => {
  it.each([
    ['v0.18.6', { gpuSharing: true }],
    ['v0.19.0', { gpuSharingMode: 'NonMemoryEnforced' }],
  ])('turns GPU sharing on in %s', (kai, global) => {
    expect(chooseCharts({ ...K3S, versions: { kai } })[1].values[0]).toEqual({ global });
  });

  it('registers the Topology webhook from v0.17', () => {
    const registers = (version: string): boolean =>
      JSON.stringify(addonSpec('kai', { version, isolated: true, byHand: false, variables: {} }).local).includes(
        'topologies',
      );
    expect(['v0.16.9', 'v0.17.0'].map(registers)).toEqual([false, true]);
  });
});

describeUnless(lacking('actionlint'), "this repository's workflows", () => {
  it.each(['environments.yml', 'tests.yml'])('%s passes actionlint', (name) => {
    const { status, stdout } = spawnSync('actionlint', [packagePath(`.github/workflows/${name}`)], {
      encoding: 'utf8',
    });
    expect([status, stdout]).toEqual([0, '']);
  });
});

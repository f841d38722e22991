import { describe, expect, it } from 'vitest';
import { addonSpec, builtIn } from '../../../../harness/cluster/addon-spec.js';
import type { ClusterOptions } from '../../../../harness/cluster/cluster.js';
import { requireLocalEngine, withPipeKept } from '../../../../harness/cluster/k3s/access.js';
import { chooseCharts } from '../../../../harness/cluster/k3s/charts.js';
import { holdupOf } from '../../../../harness/cluster/k3s/pods.js';
import { proxyForPulls } from '../../../../harness/cluster/k3s/reaper/server.js';
import { chooseServer, imageTag } from '../../../../harness/cluster/k3s/server.js';
import { defaultVersions } from '../../../../harness/cluster/versions.js';
import { type Files, folderWith } from '../../../support/folder.js';
import { K3S } from '../../../support/options.js';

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

describe('the k3s container', () => {
  const commandFor = (options: Partial<ClusterOptions>, version = 'v1.34.3'): string =>
    chooseServer(version, { ...K3S, ...options }).start.command.join(' ');

  it('has the same Kubernetes minor as a local cluster', () => {
    const minorOf = (version: string): string => version.replace(/\.\d+$/, '');
    expect(minorOf(defaultVersions.k3s.k3s)).toBe(minorOf(defaultVersions.local.kubernetes));
  });

  it('keeps cluster DNS for real images only', () => {
    expect([true, false].map((runImages) => commandFor({ runImages }).includes('coredns'))).toEqual([false, true]);
  });

  it('turns on the policy that confines pods, where that is not yet the default', () => {
    const versions = ['v1.35.2', 'v1.36.5'];
    expect(versions.map((each) => commandFor({}, each).includes('MutatingAdmissionPolicy=true'))).toEqual([
      true,
      false,
    ]);
    expect(commandFor({ runImages: true })).not.toContain('MutatingAdmissionPolicy');
    expect(() => commandFor({}, 'v1.33.5')).toThrow(/Choose v1.34.0 or later/);
  });

  it('keeps the dot of a named pipe from the URL parser', () => {
    expect(new URL(withPipeKept('npipe:////./pipe/engine')).pathname).toBe(String.raw`//.\pipe\engine`);
  });

  it('gets Kueue after the CRDs that Kueue watches', () => {
    const charts = chooseCharts({ ...K3S, addons: ['kueue', 'lws', 'ray'] });
    expect(charts.at(-1).name).toBe('kueue');
  });
});

describe('a chart', () => {
  const CHECKOUT = { 'Chart.yaml': 'version: 0.0.1\ndependencies: [{ name: gpu-operator }]' };
  const gpuChartIn = (files: Files) => chooseCharts({ ...K3S, charts: { fakeGpuOperator: folderWith(files) } })[0];

  it('is refused when it lacks a subchart, with the command that gets it', () => {
    expect(() => gpuChartIn(CHECKOUT)).toThrow(/lacks its subchart gpu-operator\. Run: helm dependency build/);
  });

  it('gets the published images when it is a checkout', () => {
    const { version, values } = gpuChartIn({ ...CHECKOUT, 'charts/gpu-operator-v1.tgz': '' });
    const tag = defaultVersions.k3s.fakeGpuOperator;
    expect([version, values.at(-1)]).toMatchObject([`${tag}+local-chart`, { devicePlugin: { image: { tag } } }]);
  });

  it('is named as missing for an add-on that has none', () => {
    expect(() => chooseCharts({ ...K3S, addons: ['kubeflow'] })).toThrow(/kubeflow has no Helm chart/);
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
      JSON.stringify(
        addonSpec(builtIn('kai'), { version, isolated: true, byHand: false, variables: {} }).local,
      ).includes('topologies');
    expect(['v0.16.9', 'v0.17.0'].map(registers)).toEqual([false, true]);
  });
});

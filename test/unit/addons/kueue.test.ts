// What is planned for Kueue's objects. test/e2e/kueue.test.ts has what Kueue then says.
import { describe, expect, it } from 'vitest';
import { KUEUE } from '../../../harness/addons/kueue/messages.js';
import { lendersTo } from '../../../harness/addons/kueue/objects.js';
import { probes } from '../../../harness/addons/kueue/probes.js';
import { stubs } from '../../../harness/addons/kueue/stubs.js';
import { isTypoOfName } from '../../../harness/base/typos.js';
import { labelOf } from '../../../harness/model/kube/objects.js';

const of = (kind: string, name: string, spec = {}, namespace?: string) => ({
  apiVersion: 'kueue.x-k8s.io/v1beta2',
  kind,
  metadata: { name, namespace },
  spec,
});

function queueWith(flavors: Record<string, Record<string, number>>) {
  const entries = Object.entries(flavors).map(([name, quotas]) => ({
    name,
    resources: Object.entries(quotas).map(([each, nominalQuota]) => ({ name: each, nominalQuota })),
  }));
  return of('ClusterQueue', 'queue', { resourceGroups: [{ flavors: entries }] });
}

const jobIn = (queue: string) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'job', namespace: 'default', labels: { 'kueue.x-k8s.io/queue-name': queue } },
});

it.each(Object.entries(KUEUE))('%s matches its recorded message', (_, { pattern, recorded }) => {
  expect(recorded).toMatch(pattern);
});

it.each([
  ['user-quee', 'user-queue', true],
  ['user-qeueu', 'user-queue', false],
  ['team-a-queue', 'team-b-queue', false],
  ['teama', 'teamb', false],
  ['vgpu-queue', 'gpu-queue', false],
  ['usr-queue', 'user-queue', true],
  ['pool1', 'pool2', false],
  ['user-queue-2', 'user-queue', false],
  ['user-queue', 'user-queue', false],
])('%s is a slip for %s: %s', (name, meant, expected) => {
  expect(isTypoOfName(name, meant)).toBe(expected);
});

it.each([
  [{ a: { cpu: 1, memory: 1, pods: 5 } }, ['cpu', 'memory']],
  [{ a: { cpu: 1, 'x.io/gpu': 0 } }, ['cpu']],
  [{ a: { cpu: 0, memory: 1 } }, ['cpu', 'memory']],
  [{ a: { 'x.io/gpu': 0 } }, ['x.io/gpu']],
  [{ a: { 'x.io/old': 1, 'x.io/new': 0 }, b: { 'x.io/old': 0, 'x.io/new': 1 } }, ['x.io/old']],
  [{ a: { credits: 9 } }, []],
])('probes %j with %j', (flavors, resources) => {
  expect(Object.keys(probes(queueWith(flavors), [], 'pause')[0].requests)).toEqual(resources);
});

describe('stubs', () => {
  const suppliedFor = (subject, ...others) => stubs([subject], [subject], [subject, ...others]).map(labelOf);

  it('make a whole chain for a queue from another page', () => {
    expect(suppliedFor(jobIn('elsewhere'))).toEqual([
      'ResourceFlavor stand-in',
      'ClusterQueue stand-in',
      'LocalQueue elsewhere',
    ]);
  });

  it('give queues that select different labels a namespace each', () => {
    const queues = ['a', 'b'].map((team) => of('ClusterQueue', team, { namespaceSelector: { matchLabels: { team } } }));
    expect(new Set(stubs(queues, queues, queues).map(labelOf)).size).toBe(2);
  });

  it('hide no name that the page shows to be wrong', () => {
    expect(suppliedFor(jobIn('user-quee'))).toEqual([]);
    expect(suppliedFor(jobIn('orders'), of('LocalQueue', 'orders', {}, 'shop'))).toEqual([]);
    expect(suppliedFor(queueWith({ thrifty: { cpu: 1 } }), of('ResourceFlavor', 'thrifty-flavor'))).toEqual([]);
  });
});

it('finds lenders across a tree of cohorts, even one with a cycle', () => {
  const borrower = of('ClusterQueue', 'borrower', { cohortName: 'left' });
  const tree = [of('Cohort', 'left', { parentName: 'root' }), of('Cohort', 'right', { parentName: 'root' })];
  const queues = [
    of('ClusterQueue', 'cousin', { ...queueWith({ a: { cpu: 1 } }).spec, cohortName: 'right' }),
    of('ClusterQueue', 'stranger', { ...queueWith({ a: { cpu: 1 } }).spec, cohortName: 'other' }),
  ];
  const names = (among) => lendersTo(borrower, [borrower, ...among]).map(({ name }) => name);
  expect(names([...tree, ...queues])).toEqual(['left', 'right', 'cousin']);
  expect(names([of('Cohort', 'left', { parentName: 'left' })])).toEqual(['left']);
});

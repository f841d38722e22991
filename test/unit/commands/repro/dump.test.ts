import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { builtInAddons } from '../../../../harness/addons/built-in.js';
import { InputError } from '../../../../harness/base/errors.js';
import { readDump } from '../../../../harness/commands/repro/dump.js';
import { sceneOf } from '../../../../harness/commands/repro/scene.js';
import { withMergedPods } from '../../../../harness/commands/repro/shrink/cuts.js';
import { renamed } from '../../../../harness/commands/repro/shrink/rename.js';
import { damaged, FUZZ } from '../../../support/damage.js';
import { dumpOf, storedPod } from '../../../support/dumps.js';
import { folderWith } from '../../../support/folder.js';

const addons = builtInAddons(['kai']);
const list = JSON.parse(dumpOf({ nodes: 2, podsPerNode: 2, waiting: storedPod('acme-late', {}) }));

const itemsOf = (kind: string) => list.items.filter((each) => each.kind === kind);
const SNAPSHOT = {
  config: {
    actions: 'allocate, preempt',
    tiers: [{ plugins: [{ name: 'nodeplacement', arguments: { gpu: 'spread' } }] }],
  },
  schedulerParams: { maxNumberConsolidationPreemptees: 16 },
  rawObjects: {
    nodes: itemsOf('Node'),
    pods: itemsOf('Pod'),
    queues: itemsOf('Queue'),
    podGroups: itemsOf('PodGroup'),
  },
};

function read(name: string, content: string | Uint8Array) {
  const path = join(folderWith(), name);
  writeFileSync(path, content);
  return readDump(path, name, addons);
}

it.each([
  ['dump.json', JSON.stringify(list)],
  ['dump.yaml', stringify(list, { indentSeq: false, aliasDuplicateObjects: false })],
  ['windows.yaml', `\ufeff${stringify(list, { indentSeq: false }).replaceAll('\n', '\r\n')}`],
  ['indented.yaml', stringify(list)],
])('reads the same objects from %s', (name, content) => {
  expect(read(name, content)?.objects).toEqual(list.items);
});

it("reads a snapshot's settings as a shard, and names what it leaves out", () => {
  const snapshot = { config: { actions: 'allocate, preempt' }, rawObjects: { nodes: [{}], csiDrivers: [{}] } };
  const dump = read('snapshot.zip', zipSync({ 'snapshot.json': strToU8(JSON.stringify(snapshot)) }));
  expect(dump?.unused).toEqual(['csiDrivers']);
  expect(dump?.objects).toMatchObject([{ kind: 'Node' }, { spec: { actions: { reclaim: { enabled: false } } } }]);
});

it('names the cause when a file was cut short', () => {
  const zip = zipSync({ 'snapshot.json': strToU8(JSON.stringify(list)) });
  expect(() => read('cut.zip', zip.slice(0, 100))).toThrow(/cut\.zip is no whole zip archive/);
  expect(() => read('cut.json', JSON.stringify(list).slice(0, 300))).toThrow(/cut\.json does not parse/);
});

it.each([
  ['dump.yaml', list, (value) => stringify(value, { indentSeq: false, aliasDuplicateObjects: false })],
  ['snapshot.json', SNAPSHOT, JSON.stringify],
])('reads a damaged %s, or refuses it as input', (name, whole, toText) => {
  const path = join(folderWith(), name);
  const property = fc.property(damaged(whole, toText), (text) => {
    writeFileSync(path, text);
    try {
      expect(sceneOf(readDump(path, name, addons)?.objects ?? [], addons).objects).toBeInstanceOf(Array);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, FUZZ);
});

it("leaves none of the reporter's names", () => {
  const { objects } = sceneOf(list.items, addons);
  expect(JSON.stringify(objects)).toContain('acme');
  expect(JSON.stringify(renamed(objects, [], addons).objects)).not.toContain('acme');
});

it("loads a dump of docprobe's own cluster, less its canaries", () => {
  const named = (kind: string, name: string) => ({ apiVersion: 'v1', kind, metadata: { name } });
  const canary = { ...named('Pod', 'canary-1'), metadata: { name: 'canary-1', namespace: 'docprobe-canary' } };
  const { objects } = sceneOf(
    [named('Node', 'docprobe-node'), storedPod('a', { nodeName: 'docprobe-node' }), canary],
    addons,
  );
  expect(objects.filter(({ kind }) => kind !== 'PriorityClass')).toMatchObject([
    { metadata: { name: 'old-docprobe-node' } },
    { spec: { nodeName: 'old-docprobe-node' } },
  ]);
});

it('merges bound pods that are alike into one that asks for as much', () => {
  const pods = ['a', 'b', 'c'].map((name) => storedPod(name, { nodeName: 'n' }));
  expect(withMergedPods(pods).map(({ spec }) => spec.containers[0].resources)).toEqual([
    { limits: { 'nvidia.com/gpu': '3' } },
  ]);
});

// A project that holds the CRDs of the scheduler itself, while the running programs are those of a release.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { cachedFolder } from '../../../harness/cluster/programs/cached.js';
import { KAI_VERSION } from '../../support/bundles.js';
import { useCluster } from '../../support/cluster.js';
import { block, brokenQueue, kaiPod, NO_LIMIT, queue } from '../../support/pages.js';
import { config, gate, pullRequest, sound } from '../../support/pull-request.js';

const { newRunner, tryPage } = useCluster();

/** The installed CRD of Queues, after `change` has been made to the fields of its spec. */
function queueCrd(change: (fields: Record<string, object>, version) => void = () => {}) {
  const folder = cachedFolder({ name: 'kai-crds', version: KAI_VERSION });
  const crd = parse(readFileSync(join(folder, 'crds/scheduling.run.ai_queues.yaml'), 'utf8'));
  const [version] = crd.spec.versions;
  change(version.schema.openAPIV3Schema.properties.spec.properties, version);
  return { 'crds/queues.yaml': stringify(crd) };
}

function rename(fields: Record<string, object>, from: string, to: string): void {
  fields[to] = fields[from];
  delete fields[from];
}

const withColour = () => queueCrd((fields) => Object.assign(fields, { colour: { type: 'string' } }));
const changing = (page: string, change: Record<string, string>) =>
  gate(newRunner(), pullRequest({ ...config({ crds: ['crds'] }), ...queueCrd(), 'a.md': page }, change));

it('passes a new field with its docs, names the CRD, and then has the installed one back', async () => {
  const page = block(queue('a', { colour: 'red' }));
  const { exitCode, comparison } = await changing(block(queue('a')), { ...withColour(), 'a.md': page });
  expect([exitCode, comparison.after.examples[0]?.outcome]).toEqual([0, 'running']);
  expect(comparison.before.overrides).toEqual(['CRDs from crds']);
  expect(comparison.after.overrides).toEqual(['CRDs from crds, replacing queues.scheduling.run.ai']);
  expect(await tryPage(page)).toMatchObject([{ findings: [{ rule: 'unknown-field' }] }]);
});

it('blames no page for what the programs make of a field that they do not know', async () => {
  const newer = block(queue('b', { colour: 'red', resources: { cpu: NO_LIMIT } }));
  const { comparison } = await changing(block(queue('b')), {
    ...withColour(),
    'a.md': newer,
    'b.md': block(brokenQueue('c')),
  });
  expect(comparison.rows).toMatchObject([
    { blocking: false, after: { reason: { code: 'newer-crd' }, findings: [{ severity: 'warning' }] } },
    { blocking: true },
  ]);
});

it('blocks a renamed field whose docs are forgotten', async () => {
  const crd = queueCrd((fields) => rename(fields, 'displayName', 'title'));
  expect((await changing(block(queue('a', { displayName: 'A' })), crd)).rows).toEqual(['broken!']);
});

it('says when the programs cannot work with the CRDs, and still checks the fields', async () => {
  const crd = queueCrd((fields) => rename(fields, 'resources', 'budget'));
  const { comparison } = await changing(
    block(queue('a')) + block(kaiPod('p', 'default-queue')) + block(sound('c')),
    crd,
  );
  expect(comparison.after.examples).toMatchObject([
    { status: 'failed', findings: [{ rule: 'unknown-field' }] },
    { status: 'inconclusive', reason: { code: 'crd-conflict' } },
    { status: 'passed' },
  ]);
});

it('says so too when the webhook accepts a queue that has lost its limit', async () => {
  const crd = queueCrd((fields) => rename(fields.resources.properties.cpu.properties, 'limit', 'cap'));
  const { comparison } = await changing(block(kaiPod('p', 'default-queue')) + block(queue('a')), crd);
  expect(comparison.after.examples[0]).toMatchObject({ status: 'inconclusive', reason: { code: 'crd-conflict' } });
});

it("still runs pods when the CRD requires a field that the canary's queue lacks", async () => {
  const crd = queueCrd((_, version) =>
    Object.assign(version.schema.openAPIV3Schema.properties.spec, { required: ['displayName'] }),
  );
  const { comparison } = await changing(block(kaiPod('p', 'default-queue')) + block(queue('a')), crd);
  expect(comparison.rows).toMatchObject([{ after: { outcome: 'running' } }, { blocking: true }]);
});

it('is inconclusive when the version that the programs use is not served', async () => {
  const crd = queueCrd((_, version) => Object.assign(version, { name: 'v3' }));
  const page = block(queue('a'));
  const { exitCode, comparison } = await changing(page, { ...crd, 'a.md': page.replace('/v2', '/v3') });
  expect([exitCode, comparison.after.examples[0]?.reason?.message]).toEqual([3, expect.stringContaining('not served')]);
});

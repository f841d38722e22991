import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { cachedFolder } from '../../../harness/cluster/programs/cached.js';
import { defaultVersions } from '../../../harness/cluster/versions.js';
import { check } from '../../../harness/commands/index.js';
import { KAI_VERSION } from '../../support/bundles.js';
import { docprobe } from '../../support/cli.js';
import { folderWith } from '../../support/folder.js';
import { verdictOf } from '../../support/labels.js';
import { OLDEST } from '../../support/options.js';
import { block, kaiPod, NO_LIMIT, queue, shell } from '../../support/pages.js';

const changesUnder = async (flag: string, page: string) => {
  const { stdout } = await docprobe(folderWith({ 'a.md': page }), ['compare', flag, '--format=json']);
  return JSON.parse(stdout).rows.map((row) => row.change);
};

it('shows what an upgrade of Kubernetes changes', async () => {
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: '1st' }, spec: { ports: [{ port: 80 }] } };
  const flag = `--kubernetes-versions=${OLDEST.kubernetes},${defaultVersions.local.kubernetes}`;
  expect(await changesUnder(flag, block(service))).toEqual(['fixed']);
});

it('shows what an upgrade of KAI changes', async () => {
  const group = {
    apiVersion: 'scheduling.run.ai/v2alpha2',
    kind: 'PodGroup',
    metadata: { name: 'a' },
    spec: { queue: 'default-queue', minMember: 1, preemptionDelay: '5s' },
  };
  const flag = `--kai-versions=${OLDEST.kai},${KAI_VERSION}`;
  expect(await changesUnder(flag, block(queue('a')) + block(group))).toEqual(['unchanged', 'fixed']);
});

it('names the version of the programs in --bin-dir, and not their folder', async () => {
  const [binDir, cached] = [folderWith(), cachedFolder({ name: 'kai', version: KAI_VERSION })];
  for (const name of readdirSync(cached)) symlinkSync(join(cached, name), join(binDir, name));
  const root = folderWith({ 'a.md': block(kaiPod('a', 'default-queue')) });
  const { stdout } = await docprobe(root, ['check', '--bin-dir', binDir, '--format=markdown']);
  expect(stdout).toContain(`KAI-Scheduler ${KAI_VERSION}`);
  expect(stdout).not.toContain(binDir);
});

it('takes the same options in the library', async () => {
  const root = folderWith({ 'a.md': block(queue('a')) });
  const { environment } = await check(join(root, 'a.md'), {
    kaiVersion: OLDEST.kai,
    kubernetesVersion: OLDEST.kubernetes,
  });
  expect(environment.versions).toMatchObject({ 'KAI-Scheduler': OLDEST.kai, Kubernetes: OLDEST.kubernetes });
});

it("says when the repository's own CRD is ahead of the release", async () => {
  const crd = parse(
    readFileSync(
      join(cachedFolder({ name: 'kai-crds', version: KAI_VERSION }), 'crds/scheduling.run.ai_queues.yaml'),
      'utf8',
    ),
  );
  for (const { schema } of crd.spec.versions)
    schema.openAPIV3Schema.properties.spec.properties.colour = { type: 'string' };
  const page = block(queue('a', { colour: 'red' })) + block(queue('b', { flavour: 'mint' }));
  const root = folderWith({ 'a.md': page, 'config/crd/queues.yaml': stringify(crd) });
  const { examples } = await check(join(root, 'a.md'));
  expect(examples.map(({ findings }) => /own CRD takes it.*config\/crd/.test(findings[0].message))).toEqual([
    true,
    false,
  ]);
});

it("refuses a resize that takes a queue's pods past its limit, and a Config that the operator ignores", async () => {
  const resize = (cpu: string) =>
    shell(
      `kubectl patch pod a --subresource resize -p '{"spec":{"containers":[{"name":"main","resources":{"requests":{"cpu":"${cpu}"}}}]}}'`,
    );
  const objects = block(
    queue('small', { resources: { cpu: { quota: 0, limit: 1000 }, memory: NO_LIMIT } }),
    kaiPod('a', 'small', {}, { resources: { requests: { cpu: '500m' } } }),
  );
  const config = block({ apiVersion: 'kai.scheduler/v1', kind: 'Config', metadata: { name: 'mine' }, spec: {} });
  const { examples } = await check(
    join(folderWith({ 'a.md': objects + resize('900m') + resize('1200m') + config }), 'a.md'),
  );
  expect(examples.map(verdictOf)).toEqual(['passed running', 'passed running', 'failed denied', 'failed kai-shard']);
});

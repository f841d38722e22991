// --addon FILE, through the command: the how-to's own file with the real JobSet, and a toy operator from --bin-dir.

import { appendFileSync, chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { withValue } from '../../harness/base/json.js';
import { packagePath } from '../../harness/base/package.js';
import { addonSpec } from '../../harness/cluster/addon-spec.js';
import { stampOfOwnManifests } from '../../harness/cluster/local/crd-bodies.js';
import { readAddonFiles } from '../../harness/commands/check/own-addons.js';
import { JOBSET_FILE } from '../support/bundles.js';
import { docprobe } from '../support/cli.js';
import { describeUnless } from '../support/extras.js';
import { folderWith } from '../support/folder.js';
import { ACCEPTED, NO_NAMESPACES, object, RUNS, verdictsOf } from '../support/hazards.js';
import { block, directive, podSpec } from '../support/pages.js';
import { ownTmp } from '../support/processes.js';
import { pullRequest } from '../support/pull-request.js';

const NO_KAI = { 'docprobe.yaml': 'addons: { kai: false }' };

const check = (cwd: string, args: string[], env = {}) =>
  docprobe(cwd, ['check', 'page.md', '--format=json', ...args], { env: { TMPDIR: ownTmp(), ...env } });

function jobSet(replicas: number, pod = {}, spec = {}, labels = {}) {
  const template = {
    spec: { parallelism: 2, completions: 2, template: { spec: podSpec({ restartPolicy: 'Never', ...pod }) } },
  };
  const replicatedJobs = [{ name: 'workers', replicas, template }];
  return object('jobset.x-k8s.io/v1alpha2', 'JobSet', { name: 'crew', labels }, { spec: { replicatedJobs, ...spec } });
}

describeUnless(NO_NAMESPACES, "the how-to's add-on", () => {
  it('runs JobSet with its webhooks, and follows a JobSet through Kueue down to its pods', async () => {
    const page =
      directive('expect running pods=4') +
      block(jobSet(2)) +
      block(jobSet(1, {}, { successPolicy: { operator: 'All', targetReplicatedJobs: ['absent'] } })) +
      block(jobSet(1, { priorityClassName: 'absent' })) +
      block(jobSet(5000)) +
      block(jobSet(1, {}, {}, { 'kueue.x-k8s.io/queue-name': 'user-queue' }));
    const { stdout } = await check(folderWith({ ...NO_KAI, 'page.md': page }), [
      '--addon',
      JOBSET_FILE,
      '--addon=kueue',
    ]);
    const { examples, environment } = JSON.parse(stdout);
    expect(verdictsOf(examples)).toEqual([
      RUNS,
      'failed rejected denied',
      'failed rejected pods-refused',
      'skipped pod-cap',
      RUNS,
    ]);
    expect(environment.versions.jobset).toBe('v0.10.1');
  });
});

const KETTLE_CRD = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'kettles.example.com', {
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Kettle', plural: 'kettles' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
});

const TOY = `exec "${process.execPath}" "${packagePath('test/support/toy-operator.mjs')}" "$@"`;

const kettle = (outcome: string, water?: string) =>
  block(object('example.com/v1', 'Kettle', 'tea', { spec: { outcome, water } }));

/** Checks `page` with an operator that is the shell script `script`. */
function checkWith(script: string, page: string, settings = {}, env = {}) {
  const cwd = folderWith({
    ...NO_KAI,
    'page.md': page,
    'crd.yaml': stringify(KETTLE_CRD),
    'kettle.yaml': stringify({ name: 'kettle', crds: 'crd.yaml', args: [`\${healthPort}`], ...settings }),
    'bin/kettle': `#!/bin/sh\n${script}\n`,
  });
  chmodSync(join(cwd, 'bin/kettle'), 0o755);
  return check(cwd, ['--addon=kettle.yaml', '--bin-dir=bin'], { DOCPROBE_TIMEOUT_SCALE: '0.4', ...env });
}

describeUnless(NO_NAMESPACES, 'an operator from --bin-dir', () => {
  it('has its objects judged by their conditions, and its build named', async () => {
    const water = block(object('v1', 'ConfigMap', 'tap'));
    const page =
      ['boils', 'leaks', 'simmers', 'nothing'].map((each) => kettle(each)).join('') + water + kettle('boils', 'tap');
    const { examples, overrides } = JSON.parse((await checkWith(TOY, page)).stdout);
    expect(verdictsOf(examples)).toEqual([
      ACCEPTED,
      'failed rejected not-ready',
      'failed pending not-ready',
      'skipped no-answer',
      ACCEPTED,
      ACCEPTED,
    ]);
    expect(examples[2].findings[0].quote).toContain('the hob is off');
    expect(overrides).toContainEqual(expect.stringMatching(/^builds kettle sha256:[\da-f]{12}$/));
  });

  it('is judged on each side of the gate by the CRD of that side', async () => {
    const strict = withValue(KETTLE_CRD, ['spec', 'versions', 0, 'schema', 'openAPIV3Schema'], { type: 'object' });
    const root = pullRequest(
      {
        ...NO_KAI,
        'page.md': kettle('boils'),
        'crd.yaml': stringify(KETTLE_CRD),
        'kettle.yaml': stringify({ name: 'kettle', crds: 'crd.yaml', args: [`\${healthPort}`] }),
        'bin/kettle': `#!/bin/sh\n${TOY}\n`,
      },
      { 'crd.yaml': stringify(strict) },
    );
    chmodSync(join(root, 'bin/kettle'), 0o755);
    const { stdout } = await docprobe(root, [
      'compare',
      '--base=main',
      '--addon=kettle.yaml',
      '--bin-dir=bin',
      '--format=json',
    ]);
    expect(JSON.parse(stdout).rows).toMatchObject([{ change: 'broken', blocking: true }]);
  });

  it.each([
    ['exits', 'exit 1'],
    ['never gets ready', 'exec sleep 600'],
  ])('is exit 3 with its log, and blames no page, if it %s', async (_, ending) => {
    const { exitCode, stdout, stderr } = await checkWith(`echo "no fuse"; ${ending}`, kettle('boils'));
    expect({ exitCode, stdout }).toEqual({ exitCode: 3, stdout: '' });
    expect(stderr).toContain('no fuse');
  });
});

it('takes a warm cluster for stale once a CRD of the operator has changed', async () => {
  const cwd = folderWith({
    'crd.yaml': stringify(KETTLE_CRD),
    'kettle.yaml': stringify({
      name: 'kettle',
      crds: 'crd.yaml',
      args: [`\${healthPort}`],
      image: 'kettle.example/a:1',
    }),
  });
  const [addon] = await readAddonFiles([join(cwd, 'kettle.yaml')]);
  const before = stampOfOwnManifests(addonSpec(addon));
  appendFileSync(join(cwd, 'crd.yaml'), '# Tightened.\n');
  expect(stampOfOwnManifests(addonSpec(addon))).not.toEqual(before);
});

describe('without namespaces', () => {
  it.each([
    [false, 'skipped not-in-environment'],
    [true, ACCEPTED],
  ])('an operator runs only if it keeps to loopback: %s', async (keepsToLoopback, verdict) => {
    const script = keepsToLoopback ? TOY : 'exit 1';
    const { stdout } = await checkWith(script, kettle('boils'), { keepsToLoopback }, { DOCPROBE_NAMESPACES: 'off' });
    expect(verdictsOf(JSON.parse(stdout).examples)).toEqual([verdict]);
  });
});

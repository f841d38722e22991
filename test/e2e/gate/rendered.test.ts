// A page depends on every file of the chart or the kustomization that it uses.
import { expect, it } from 'vitest';
import { useCluster } from '../../support/cluster.js';
import { shell } from '../../support/pages.js';
import { faulty, gate, pullRequest, sound } from '../../support/pull-request.js';

const { newRunner } = useCluster();

const chartWith = (key: string) => ({
  'deploy/lamp/Chart.yaml': 'apiVersion: v2\nname: lamp\nversion: 1.0.0',
  'deploy/lamp/values.yaml': `${key}: white`,
  'deploy/lamp/templates/lamp.yaml': `${sound('lamp')}  colour: {{ .Values.${key} }}`,
});

it('blocks a change that renames a value which the docs still set', async () => {
  const base = { ...chartWith('colour'), 'docs/a.md': shell('helm install a example/lamp --set colour=red') };
  const { rows, comparison } = await gate(newRunner(), pullRequest(base, chartWith('tint')));
  expect([rows, comparison.after.examples[0]?.findings[0]?.rule]).toEqual([['broken!'], 'unread-value']);
});

it('blocks a change that breaks a base of an overlay', async () => {
  const base = {
    'docs/a.md': shell('kubectl apply -k config/overlay'),
    'config/overlay/kustomization.yaml': 'resources: [../base]',
    'config/base/kustomization.yaml': 'resources: [settings.yaml]',
    'config/base/settings.yaml': sound('settings'),
  };
  const { rows } = await gate(newRunner(), pullRequest(base, { 'config/base/settings.yaml': faulty('settings') }));
  expect(rows).toEqual(['broken!']);
});

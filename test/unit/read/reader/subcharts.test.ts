import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { diskWorkspace } from '../../../../harness/read/workspace/disk.js';
import { folderWith } from '../../../support/folder.js';
import { shell } from '../../../support/pages.js';

const chart = (name: string, ...dependencies: object[]) =>
  stringify({ apiVersion: 'v2', name, version: '1.0.0', dependencies });

it('copies a chart with its local dependencies, and with a stand-in for a remote one that can be off', () => {
  const root = folderWith({
    'a.md': shell('helm install oven ./oven'),
    'oven/Chart.yaml': chart(
      'oven',
      { name: 'door', repository: 'file://../door' },
      { name: 'fan', version: '~2.1.0', repository: 'oci://charts.example', condition: 'fan.enabled' },
      { name: 'common', repository: 'oci://charts.example' },
    ),
    'door/Chart.yaml': chart('door', { name: 'oven', repository: 'file://../oven' }),
  });
  const { files } = extractPage(diskWorkspace(root), 'a.md').examples[0].helm.chart;
  expect(Object.keys(files)).toEqual([
    'Chart.yaml',
    'charts/door/Chart.yaml',
    'charts/fan/Chart.yaml',
    'charts/fan/templates/absent.yaml',
  ]);
  expect(JSON.parse(String(files['charts/fan/Chart.yaml'])).version).toBe('2.1.0');
});

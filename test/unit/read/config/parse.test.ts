import { expect, it } from 'vitest';
import { parseConfig } from '../../../../harness/read/config/parse.js';

it.each(['', '# nothing yet\n', '{}'])('reads %j as the defaults', (text) => {
  expect(parseConfig(text, 'docprobe.yaml')).toEqual({});
});

it('reads every key', () => {
  const config = {
    pages: ['docs'],
    exclude: ['docs/old'],
    env: 'k3s',
    versions: { kai: 'v0.15.2', k3s: '1.35.0+k3s1' },
    charts: { kai: 'chart' },
    crds: ['crds'],
    setup: ['queues.yaml'],
    nodes: [
      {
        name: 'a',
        count: 2,
        labels: { zone: 'x' },
        resources: { cpu: 4 },
        taints: [{ key: 'k', effect: 'NoSchedule' }],
      },
    ],
    urls: { 'https://example.com/files/': 'static' },
    rules: { 'unknown-field': 'warning', 'queue-missing': 'off' },
  };
  expect(parseConfig(JSON.stringify(config), 'docprobe.yaml')).toEqual(config);
});

it.each([
  ['pages: [a]\ncrd: [b]', ':2: unknown key `crd`; did you mean `crds`?'],
  ['versions:\n  kubernets: v1.34.0', ':2: unknown key `versions.kubernets`; did you mean `kubernetes`?'],
  ['nodes:\n  - name: a\n    lables: {}', ':3: unknown key `nodes.0.lables`; did you mean `labels`?'],
  ['rules:\n  unknown-feild: off', ':2: unknown key `rules.unknown-feild`; did you mean `unknown-field`?'],
  ['colour: red', 'the keys here are pages, exclude'],
  ['addons:\n  mine.yaml: true', 'the keys here are kai'],
  ['pages: docs', ':1: `pages` is not valid: expected array'],
  ['env: kind', '"local"|"k3s"'],
  ['versions: { kai: latest }', 'expected a version such as'],
  ['urls: { example.com: static }', 'expected the start of a URL'],
  ['- docs', 'the file is not valid'],
  ['pages: [a]\npages: [b]', ':2: Map keys must be unique'],
  ['pages: *absent', 'Mend the YAML'],
])('refuses %j, with its line and a next step', (text, words) => {
  expect(() => parseConfig(text, 'docprobe.yaml')).toThrow(words);
});

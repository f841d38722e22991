import { expect, it } from 'vitest';
import { mergedConfig, withRaisedVersions } from '../../../../harness/commands/check/gate/configs.js';

it.each([
  [
    'keeps an upgrade that landed while the branch was behind',
    {
      old: { versions: { kai: 'v0.16.1' } },
      tip: { versions: { kai: 'v0.16.9' } },
      head: { versions: { kai: 'v0.16.1', kwok: 'v0.9.0' } },
    },
    { versions: { kai: 'v0.16.9', kwok: 'v0.9.0' } },
  ],
  [
    'joins the edits of a list',
    { old: { exclude: ['a', 'b'] }, tip: { exclude: ['a', 'b', 'c'] }, head: { exclude: ['b', 'd'] } },
    { exclude: ['b', 'c', 'd'] },
  ],
  ['drops a key that the change removes', { old: { pages: ['a'] }, tip: { pages: ['a'] }, head: {} }, {}],
  ["never takes the change's chart", { old: {}, tip: {}, head: { charts: { kai: 'mine' } } }, {}],
])('the merged config %s', (_, configs, merged) => {
  expect(mergedConfig(configs)).toEqual(merged);
});

it("raises the base's versions, and never lowers them", () => {
  const base = { versions: { kai: 'v0.16.9', kwok: 'v0.8.0' } };
  const own = { versions: { kai: 'v0.16.1', kwok: '0.9.0', kueue: 'v9.0.0', etcd: 'v1.0.0' } };
  expect(withRaisedVersions(base, own).versions).toEqual({ kai: 'v0.16.9', kwok: '0.9.0', kueue: 'v9.0.0' });
});

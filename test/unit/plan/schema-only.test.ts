import { expect, it } from 'vitest';
import { noveltyIn } from '../../../harness/plan/schema-only.js';

const item = { type: 'object', properties: { size: { type: 'string' } } };
const spec = { properties: { disks: { type: 'array', items: item }, pools: { type: 'object', items: item } } };
const schema = { properties: { apiVersion: {}, kind: {}, metadata: {}, spec } };
const box = { apiVersion: 'example.com/v1', kind: 'Box' };

it.each([
  [{ disks: [{ size: '1' }], pools: { a: { size: '1' } } }, undefined],
  [{ disks: [{ speed: '1' }] }, '`spec.disks.0.speed` of a Box'],
  [{ disks: { a: { size: '1' } } }, '`spec.disks` of a Box'],
  [{ pools: [{ size: '1' }] }, '`spec.pools` of a Box'],
])('finds what a CRD does not have in %j', (spec, novelty) => {
  expect(noveltyIn({ ...box, spec }, [{ ...box, schema }])).toBe(novelty);
});

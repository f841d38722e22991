import { expect, it } from 'vitest';
import { isTypo } from '../../../harness/base/typos.js';
import { isExtension, shareStem } from '../../../harness/plan/links/names.js';

it.each([
  ['sketchbok-pages', 'sketchbook-pages'],
  ['app_config', 'app-config'],
  ['mydata', 'my-data'],
  ['db-secrets', 'db-secret'],
  ['web-cliam', 'web-claim'],
])('takes %s for a slip of %s', (written, meant) => expect(isTypo(written, meant)).toBe(true));

it.each([
  ['disk-1', 'disk-2'],
  ['disk1', 'disk2'],
  ['team-a', 'team-b'],
  ['data-ro', 'data-rw'],
  ['db-east', 'db-west'],
  ['web', 'web'],
  ['', 'web'],
])('takes %j and %j for no slip', (a, b) => expect(isTypo(a, b)).toBe(false));

it('finds one stem under words for kinds, and none in such words alone', () => {
  expect([shareStem('web-svc', 'web-deployment'), shareStem('service', 'deployment')]).toEqual([true, false]);
});

it('extends a name only by whole words', () => {
  expect([isExtension('forum', 'forum-web'), isExtension('for', 'forum-web')]).toEqual([true, false]);
});

import { expect, it } from 'vitest';
import { withGateway } from '../../../harness/run/gateway/server.js';

it('answers only under its secret path, and keeps no header that names an identity', async () => {
  const asked = [];
  const answer = async (each) => {
    asked.push(each);
    return { code: 200, body: {} };
  };
  const codes = await withGateway(answer, async (server) => {
    const headers = { 'impersonate-user': 'jo', authorization: 'Bearer hers' };
    const urls = [`${new URL(server).origin}/api/v1`, `${server}/../api/v1`, `${server}/api/v1`];
    return Promise.all(urls.map(async (url) => (await fetch(url, { headers })).status));
  });
  expect(codes).toEqual([404, 404, 200]);
  expect(asked.map(({ segments }) => segments)).toEqual([['api', 'v1']]);
  expect(JSON.stringify(asked)).not.toMatch(/"jo"|hers/);
});

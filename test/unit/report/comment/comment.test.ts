import { beforeEach, describe, expect, it } from 'vitest';
import type { Result } from '../../../../harness/model/result/schema.js';
import { GitHub } from '../../../../harness/report/comment/api.js';
import { updateComment } from '../../../../harness/report/comment/comment.js';
import { compare } from '../../../../harness/report/compare/compare.js';
import { runOf } from '../compare/results.js';
import { BOT, type Double, HEAD, REPOSITORY, RUN, startGitHub, zipOf } from './github-double.js';

let double: Double;
beforeEach(async () => {
  double = await startGitHub();
});

function upload(zip: Buffer, name = 'docprobe'): void {
  double.artifacts.push({ id: double.artifacts.length + 1, name, zip });
}

function uploadReport(examples: Partial<Result>[], name?: string): void {
  upload(zipOf({ 'other.txt': 'x', 'report.json': JSON.stringify(compare(runOf([]), runOf(examples))) }), name);
}

function comment(run = RUN, artifact = 'docprobe'): Promise<string> {
  return updateComment(new GitHub({ apiUrl: double.url, repository: REPOSITORY, token: 'token' }), run, artifact);
}

describe('the comment', () => {
  it("is added once to a fork's pull request, then kept up to date", async () => {
    uploadReport([{ heading: 'First' }]);
    expect(await comment()).toBe('Commented on #7.');
    expect(await comment()).toContain('up to date');
    uploadReport([{ heading: 'Second' }]);
    expect(await comment()).toBe('Updated the comment on #7.');
    expect(double.writes).toEqual(['POST issues/7/comments', 'PATCH issues/comments/1000']);
    expect(double.comments[0]?.body).toMatch(new RegExp(`${HEAD.sha}.*Second`, 's'));
  });

  it('is found on a later page, past copies that others made', async () => {
    uploadReport([{ heading: 'First' }]);
    await comment();
    const body = double.comments[0]?.body ?? '';
    const copies = [
      { body, user: { login: 'stranger' } },
      { body, user: null },
      { body: `> ${body}`, user: BOT },
    ];
    double.comments.unshift(
      ...Array.from({ length: 80 }, () => copies)
        .flat()
        .map((copy, id) => ({ ...copy, id })),
    );
    uploadReport([{ heading: 'Second' }]);
    await comment();
    expect(double.writes).toEqual(['POST issues/7/comments', 'PATCH issues/comments/1000']);
  });

  it('is separate for each artifact', async () => {
    uploadReport([{}]);
    uploadReport([{}], 'nightly');
    await comment();
    await comment(RUN, 'nightly');
    expect(double.comments).toHaveLength(2);
  });

  it('is not started for an empty or absent report, but an old one is corrected', async () => {
    expect(await comment()).toContain('no artifact named docprobe');
    uploadReport([]);
    expect(await comment()).toContain('No comment');
    uploadReport([{ heading: 'First' }]);
    await comment();
    for (const artifact of double.artifacts) artifact.expired = true;
    await comment();
    expect(double.comments).toMatchObject([{ body: expect.stringContaining('no report') }]);
  });

  it('fits the limit for thousands of rows', async () => {
    uploadReport(Array.from({ length: 3000 }, (_, index) => ({ heading: `Example ${index}`, status: 'failed' })));
    expect(await comment()).toBe('Commented on #7.');
  });

  it("is rendered afresh, so that the report's HTML stays text", async () => {
    uploadReport([{ heading: '<img src=x>' }]);
    await comment();
    expect(double.comments[0]?.body).not.toMatch(/(?<![\\`])<img/);
  });
});

describe('the pull request', () => {
  beforeEach(() => uploadReport([{}]));

  it.each([
    ['has a newer commit', [{ number: 7, head: { ...HEAD, sha: 'b'.repeat(40) } }]],
    ['has the same commit in another fork', [{ number: 7, head: { ...HEAD, repo: { id: 3 } } }]],
    ['has lost its fork', [{ number: 7, head: { ...HEAD, repo: null } }]],
    [
      'shares its branch with another',
      [
        { number: 7, head: HEAD },
        { number: 8, head: HEAD },
      ],
    ],
    ['is closed', []],
  ])('gets no comment when it %s', async (_, pulls) => {
    double.pulls = pulls;
    expect(await comment()).toContain('No comment');
    expect(double.writes).toEqual([]);
  });

  it('gets no comment from a push to its branch', async () => {
    expect(await comment({ ...RUN, event: 'push' })).toContain('No comment');
  });
});

describe('the artifact', () => {
  it('is fetched from storage without the token', async () => {
    uploadReport([{}]);
    await comment();
    expect(double.downloads).toEqual([{ authorization: undefined }]);
  });

  it('is not fetched when it is too large', async () => {
    upload(Buffer.alloc(17 * 2 ** 20));
    await expect(comment()).rejects.toThrow('over 16 MiB');
    expect(double.downloads).toEqual([]);
  });

  it.each([
    ['over 16 MiB', () => zipOf({ 'report.json': ' '.repeat(17 * 2 ** 20) })],
    ['not a zip archive', () => Buffer.from('text')],
    ['cannot be read', () => zipOf({ 'report.json': '{}' }).subarray(20)],
    ['holds no report.json', () => zipOf({ '../report.json': '{}' })],
    ['is not JSON', () => zipOf({ 'report.json': '# Approved' })],
    ['is not a docprobe report', () => zipOf({ 'report.json': '{"schemaVersion":1,"kind":"run"}' })],
  ])('is refused with "%s"', async (message, zip) => {
    upload(zip());
    await expect(comment()).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining(message) });
    expect(double.writes).toEqual([]);
  });
});

describe('a refusal from GitHub', () => {
  it.each([
    ['`pull-requests: write`', { status: 403 }],
    ['rate limit', { status: 403, headers: { 'x-ratelimit-remaining': '0' } }],
    ['502 to POST issues/7/comments (Refused). Run the job again', { status: 502 }],
  ])('says "%s"', async (message, refusal) => {
    uploadReport([{}]);
    double.refusal = refusal;
    await expect(comment()).rejects.toMatchObject({ exitCode: 3, message: expect.stringContaining(message) });
  });
});

import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { docprobe } from '../../../support/cli.js';
import { folderWith } from '../../../support/folder.js';
import { block, directive, queue } from '../../../support/pages.js';

const FILES = {
  'queue.md': block(queue('a')),
  'prose.md': '# Only prose\n',
  'image.md': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13, 0, 0, 1, 2]),
  'huge.md': 'word '.repeat(400_000),
  'empty/notes.txt': '',
  'other.json': '{"a": 1}',
  'typo.yaml': 'exclud: [drafts]\n',
};

/** With an empty cache and no tools, any attempt at a cluster would be exit 3, and would leave a trace. */
async function withoutCluster(args: string[], files: object = FILES, input?: string) {
  const cache = folderWith();
  const env = { DOCPROBE_CACHE_DIR: cache, TMPDIR: cache, PATH: '' };
  const needsPrograms = ['check', 'compare', 'fix', 'repro'].includes(args[0] ?? '');
  const result = await docprobe(folderWith({ ...files }), [...args, ...(needsPrograms ? ['--source=packages'] : [])], {
    env,
    input,
  });
  expect(readdirSync(cache).filter((name) => name !== 'derived')).toEqual([]);
  return result;
}

describe('bad input', () => {
  it.each([
    ['check absent.md', 'absent.md does not exist'],
    ['check queue.md absent.md', 'absent.md does not exist'],
    ['check queue.md image.md', 'image.md has NUL bytes'],
    ['check huge.md', 'huge.md is larger than the limit'],
    ['check prose.md', 'no Kubernetes example'],
    ['check empty', 'empty holds no Markdown, reStructuredText, AsciiDoc or YAML'],
    ['check queue.md --frmat json', "unknown option '--frmat'"],
    ['check queue.md --format pdf', 'Allowed choices are terminal'],
    ['check queue.md --output json', 'Give FORMAT=FILE'],
    ['check queue.md --output json=empty', 'it is a folder'],
    ['check queue.md --shard 3/2', 'I from 1 to N'],
    ['check queue.md --kai-version latest', 'Give a version'],
    ['check queue.md --root absent', 'is not a folder'],
    ['check queue.md --root empty', 'outside the root'],
    ['check queue.md --crds absent', 'there is no YAML at absent'],
    ['check queue.md --config absent.yaml', 'absent.yaml does not exist'],
    ['check queue.md --config typo.yaml', 'typo.yaml:1: unknown key `exclud`; did you mean `exclude`?'],
    ['check queue.md --baseline absent.json', 'Add --update-baseline'],
    ['check queue.md --update-baseline', 'Add --baseline FILE'],
    ['check - --watch', 'cannot read stdin'],
    ['compare queue.md', 'needs two sides'],
    ['compare queue.md image.md', 'image.md has NUL bytes'],
    ['compare prose.md prose.md', 'no Kubernetes example'],
    ['compare other.json queue.md', 'not a docprobe report'],
    ['compare queue.md queue.md --all', 'Add --base REF'],
    ['compare --kai-versions v0.16.9', 'Give two versions'],
    ['fix - --write', 'cannot edit stdin'],
    ['repro prose.md', 'found no manifest'],
    ['repro empty', 'empty is a folder'],
    ['repro queue.md --bundle empty', 'Give a new name'],
    ['report absent.json', 'absent.json does not exist'],
    ['up --env k3s', 'only the local environment'],
    ['chek', 'Did you mean check?'],
  ])('%s is exit 2 and one line, before any cluster', async (command, words) => {
    const { exitCode, stdout, stderr } = await withoutCluster(command.split(' '));
    expect(stderr).toMatch(/^docprobe: [^\n]+$/);
    expect(stderr).toContain(words);
    expect([exitCode, stdout]).toEqual([2, '']);
  });
});

describe('verdicts that need no cluster', () => {
  it('fails YAML that repeats a key, on its line', async () => {
    const page = `# Title\n\n${block('apiVersion: v1\nkind: Pod\nkind: Job')}`;
    const { exitCode, stdout } = await withoutCluster(['check', '-', '--format=json'], {}, page);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      environment: { name: 'none' },
      examples: [{ page: 'stdin.md', line: 3, status: 'failed', findings: [{ rule: 'yaml-syntax', line: 6 }] }],
    });
  });

  it('does not pass a page whose examples are all skipped', async () => {
    const files = { 'page.md': directive('skip reason="needs a licence"') + block(queue('a')) };
    const { exitCode, stdout, stderr } = await withoutCluster(['check', 'page.md'], files);
    expect([exitCode, stdout, stderr]).toEqual([
      2,
      expect.stringContaining('Skipped'),
      expect.stringContaining('nothing to try'),
    ]);
  });

  it("lists the examples of the config's pages, less what it excludes", async () => {
    const page = `# Teams\n\n${block(queue('a'))}`;
    const files = {
      'docprobe.yaml': 'pages: [docs]\nexclude: [docs/old]\n',
      'a.md': page,
      'docs/b.md': page,
      'docs/old/c.md': page,
    };
    expect((await withoutCluster(['list'], files)).stdout).toBe(
      'docs/b.md:3  Teams  Queue a\n1 example on 1 of 1 page.',
    );
    const named = await withoutCluster(['list', 'docs/old/c.md', '--root=.', '--format=json'], files);
    expect(JSON.parse(named.stdout).examples).toMatchObject([{ page: 'docs/old/c.md', line: 3, heading: 'Teams' }]);
  });
});

it('list escapes its JSON as check does', async () => {
  const root = folderWith({ 'a.md': '# ##[error]\u202e\n\n```yaml\nkind: Pod: x\n```\n' });
  const { stdout } = await docprobe(root, ['list', '--format=json']);
  expect(stdout).not.toMatch(/##\[|\u202e/);
  expect(JSON.parse(stdout).examples[0].heading).toBe('##[error]\u202e');
});

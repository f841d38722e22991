import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withValue } from '../../../../harness/base/json.js';
import { diffOf } from '../../../../harness/commands/fix/diff.js';
import { flawOfEdit } from '../../../../harness/commands/fix/proof.js';
import { NoEdit, repairedFile } from '../../../../harness/commands/fix/repair.js';
import { writeFixes } from '../../../../harness/commands/fix/write.js';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { decode } from '../../../../harness/read/workspace/encoding.js';
import { folderWith } from '../../../support/folder.js';
import { git } from '../../../support/git.js';
import { workspaceOf as inMemory } from '../../read/reader/read.js';

const workspaceOf = (bytes: Uint8Array) => inMemory({ 'page.md': bytes });
const manifestOf = (bytes: Uint8Array) => extractPage(workspaceOf(bytes), 'page.md').examples[0].actions[0].manifest;
const repaired = (bytes: Uint8Array, repair: object) =>
  repairedFile(workspaceOf(bytes), { manifest: manifestOf(bytes), ...repair });

function edit(yaml: string, repair: object): string {
  const result = repaired(Buffer.from(`\`\`\`yaml\n${yaml}\n\`\`\`\n`), repair);
  return result instanceof NoEdit ? result.why : result.toString().slice(8, -5);
}

const LIMIT = { op: 'add', path: ['spec', 'cpu', 'limit'], value: -1 };
const MEMORY = { op: 'add', path: ['spec', 'memory'], value: { quota: 0, limit: -1 } };

describe('an edit', () => {
  it.each([
    [
      'spec:\n  cpu:\n    quota: 1 # promised\n\n  # GPUs\n  gpu: {}',
      LIMIT,
      'spec:\n  cpu:\n    quota: 1 # promised\n    limit: -1\n\n  # GPUs\n  gpu: {}',
    ],
    [
      'spec:\n    cpu:\n        quota: 1',
      MEMORY,
      'spec:\n    cpu:\n        quota: 1\n    memory:\n        quota: 0\n        limit: -1',
    ],
    ['spec:\n  cpu: {quota: 1} # c', LIMIT, 'spec:\n  cpu: {quota: 1, limit: -1} # c'],
    ['spec: { cpu: { quota: 1 } }', MEMORY, 'spec: { cpu: { quota: 1 }, memory: { quota: 0, limit: -1 } }'],
    ['spec:\n  cpu: {}', LIMIT, 'spec:\n  cpu: {limit: -1}'],
    ['spec:\n  cpu: # later\n  gpu: {}', LIMIT, 'spec:\n  cpu: # later\n    limit: -1\n  gpu: {}'],
    ['{"spec": {"cpu": {"quota": 1}}}', LIMIT, '{"spec": {"cpu": {"quota": 1, "limit": -1}}}'],
    ['spec:\n  note: |\n    text\nkind: A', LIMIT, 'spec:\n  note: |\n    text\n  cpu:\n    limit: -1\nkind: A'],
    [
      'spec:\n  containers:\n  - name: a',
      { op: 'add', path: ['spec', 'schedulerName'], value: 's' },
      'spec:\n  schedulerName: s\n  containers:\n  - name: a',
    ],
    ['spec:\n- "imag": a # c', { op: 'rename', path: ['spec', 0, 'imag'], key: 'image' }, 'spec:\n- "image": a # c'],
    ["apiVersion: 'v9'  # c", { op: 'replace', path: ['apiVersion'], value: 'v1' }, "apiVersion: 'v1'  # c"],
    ['spec: {fast: yes, n: 1}', { op: 'quote', path: ['spec', 'fast'] }, 'spec: {fast: "yes", n: 1}'],
    ['spec:\n  v: 1.10 # c', { op: 'quote', path: ['spec', 'v'] }, 'spec:\n  v: "1.10" # c'],
    [
      'spec:\n  a: 1\n  size: 2h # c\nkind: A',
      { op: 'move', path: ['spec', 'size'], to: ['spec', 'window'] },
      'spec:\n  a: 1\n  window:\n    size: 2h # c\nkind: A',
    ],
    [
      'spec:\n  items:\n  - name: a\n    volumes:\n    - name: v\n    image: i\n  last: 1',
      { op: 'move', path: ['spec', 'items', 0, 'volumes'], to: ['spec'] },
      'spec:\n  items:\n  - name: a\n    image: i\n  last: 1\n  volumes:\n  - name: v',
    ],
  ])('keeps the style of %j', (before, repair, after) => {
    expect(edit(before, repair)).toBe(after);
  });

  it.each(['spec:\n  cpu:\n    limit: 0', 'spec:\n  cpu:\n    limit:', 'x: &a {quota: 1}\nspec:\n  cpu: *a'])(
    'is not made to %j',
    (yaml) => {
      expect(edit(yaml, LIMIT)).toContain('no safe edit');
    },
  );

  it('is not made to a file in another encoding', () => {
    expect(repaired(Buffer.from('Café\n\n```yaml\nspec:\n  cpu: {}\n```\n', 'latin1'), LIMIT).why).toContain(
      'not UTF-8',
    );
  });
});

const comment = fc.constantFrom('', ' # a note', '   # 메모 😀', '  ');
const yamlText = fc
  .record({
    step: fc.constantFrom('  ', '   ', '    '),
    isFlow: fc.boolean(),
    a: comment,
    b: comment,
    gap: fc.constantFrom('', '\n', '# aside\n'),
  })
  .map(
    ({ step, isFlow, a, b, gap }) =>
      `apiVersion: a/v1\nkind: A${b}\nspec:${a}\n${step}cpu:${isFlow ? ' {quota: 1}' : `\n${step}${step}quota: 1`}${a}\n${gap}${step}gpu:\n${step}${step}limit: 2${b}`,
  );
const WRAPPINGS = [
  (yaml: string) => `\`\`\`yaml\n${yaml}\n\`\`\``,
  (yaml: string) => `1. Apply:\n\n${`~~~yml\n${yaml}\n~~~`.replace(/^/gm, '   ')}`,
  (yaml: string) => `\`\`\`yaml\n${yaml}\n\`\`\``.replace(/^/gm, '> '),
  (yaml: string) => `\`\`\`sh\nkubectl apply -f - <<'EOF'\n${yaml}\nEOF\n\`\`\``,
  (yaml: string) => `\`\`\`sh\ncat <<-EOF | kubectl apply -f -\n${yaml.replace(/^/gm, '\t')}\n\tEOF\n\`\`\``,
];
const ENCODINGS = [(text: string) => Buffer.from(text), (text: string) => Buffer.from(`\uFEFF${text}`)];

it('an addition leaves every other byte alone, however the page is saved', () => {
  const page = fc
    .record({
      yaml: yamlText,
      wrap: fc.constantFrom(...WRAPPINGS),
      prose: fc.constantFrom('', '# 队列\n\nText.  \n\n'),
      tail: fc.constantFrom('', '\n', '\n\nMore.\t\n'),
      ends: fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 1, maxLength: 3 }),
      encode: fc.constantFrom(...ENCODINGS),
    })
    .map(({ yaml, wrap, prose, tail, ends, encode }) =>
      encode(`${prose}${wrap(yaml)}${tail}`.replace(/\n/g, (_, at) => ends[at % ends.length])),
    );
  const property = fc.property(page, fc.constantFrom(LIMIT, MEMORY), (before, repair) => {
    const after = Buffer.from(repaired(before, repair));
    expect(manifestOf(after).value).toEqual(withValue(manifestOf(before).value, repair.path, repair.value));
    const same = before.findIndex((byte, index) => byte !== after[index]);
    expect(after.subarray(same + after.length - before.length)).toEqual(before.subarray(same));
    if (!/(?<!\r)\n/.test(decode(before))) expect(decode(after)).not.toMatch(/(?<!\r)\n/);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

const pageOf = (bytes: Uint8Array) => extractPage(workspaceOf(bytes), 'page.md');

it('a move, a rename or a quote is proved, and keeps every comment and placeholder', () => {
  const remark = fc.constantFrom('', '# - name: OFF\n', ' # odd: 1\n', '    #   value: "1"\n', '\n');
  const text = fc
    .tuple(remark, remark, remark, comment)
    .map(
      ([a, b, c, tail]) =>
        `apiVersion: a/v1\nkind: A\nspec:\n  box:\n    id: <your-id>\n${a}    list:${tail}\n${b}    - name: x\n${c}    - name: $NAME\n    on2: yes${tail}\n  last: 1`,
    );
  const repair = fc.constantFrom(
    { op: 'move', path: ['spec', 'box', 'list'], to: ['spec'] },
    { op: 'move', path: ['spec', 'box', 'list'], to: ['spec', 'box', 'inner'] },
    { op: 'move', path: ['spec', 'last'], to: ['spec', 'box'] },
    { op: 'rename', path: ['spec', 'box', 'list'], key: 'items' },
    { op: 'quote', path: ['spec', 'box', 'on2'] },
  );
  const marks = (bytes: Uint8Array) =>
    decode(bytes)
      .match(/#.*|<your-id>|\$NAME/g)
      ?.sort();
  const property = fc.property(text, fc.constantFrom(...WRAPPINGS), repair, (yaml, wrap, edit) => {
    const before = Buffer.from(wrap(yaml));
    const after = repaired(before, edit);
    expect(flawOfEdit({ manifest: manifestOf(before), ...edit }, pageOf(before), pageOf(after))).toBeUndefined();
    expect(marks(after)).toEqual(marks(before));
  });
  fc.assert(property, { seed: 22, numRuns: 300 });
});

it.each([
  [
    'uncomments a line',
    'spec:\n  cpu:\n    quota: 1\n    # burst: 2',
    'spec:\n  cpu:\n    quota: 1\n    burst: 2\n    limit: -1',
  ],
  ['drops a comment', 'spec:\n  cpu: {quota: 1} # none', 'spec:\n  cpu: {quota: 1, limit: -1}'],
  [
    'reaches through an alias',
    'spec:\n  cpu: &a {quota: 1}\n  gpu: *a',
    'spec:\n  cpu: &a {quota: 1, limit: -1}\n  gpu: *a',
  ],
])('an edit that %s is not proved', (_, ...texts) => {
  const [before, after] = texts.map((yaml) => Buffer.from(WRAPPINGS[0](yaml)));
  expect(flawOfEdit({ manifest: manifestOf(before), ...LIMIT }, pageOf(before), pageOf(after))).toMatch(
    /^its edit would/,
  );
});

describe('writing', () => {
  const change = (before: string, after: string) => ({ before: Buffer.from(before), after: Buffer.from(after) });

  it('keeps a link and the mode, and leaves no draft', () => {
    const root = folderWith({ 'real.md': 'old' });
    chmodSync(join(root, 'real.md'), 0o640);
    symlinkSync('real.md', join(root, 'link.md'));
    writeFixes(root, new Map([['link.md', change('old', 'new')]]));
    expect(readFileSync(join(root, 'real.md'), 'utf8')).toBe('new');
    expect([lstatSync(join(root, 'link.md')).isSymbolicLink(), statSync(join(root, 'real.md')).mode & 0o777]).toEqual([
      true,
      0o640,
    ]);
    expect(readdirSync(root)).toEqual(['link.md', 'real.md']);
  });

  it('writes nothing if any file changed meanwhile', () => {
    const root = folderWith({ 'a.md': 'old', 'b.md': 'saved since' });
    const files = new Map(['a.md', 'b.md'].map((path) => [path, change('old', 'new')]));
    expect(() => writeFixes(root, files)).toThrow('b.md changed while it was being tried');
    expect(readFileSync(join(root, 'a.md'), 'utf8')).toBe('old');
  });

  it('puts back what it wrote when a later file cannot be written', () => {
    const root = folderWith({ 'a.md': 'old', 'b.md': 'old' });
    const failing = { before: Buffer.from('old'), after: undefined };
    expect(() =>
      writeFixes(
        root,
        new Map([
          ['a.md', change('old', 'new')],
          ['b.md', failing],
        ]),
      ),
    ).toThrow('No file was edited');
    expect(readFileSync(join(root, 'a.md'), 'utf8')).toBe('old');
  });

  it.each([
    ['a\r\n\tb\r\nc', 'a\r\n\tb\r\nx\r\nc'],
    ['\uFEFFa\nb\n', '\uFEFFa\nx\nb\n'],
  ])('gives a diff of %j that git applies', (before, after) => {
    const root = folderWith({ 'my page.md': before, patch: diffOf(new Map([['my page.md', change(before, after)]])) });
    git(root, 'apply', 'patch');
    expect(readFileSync(join(root, 'my page.md'), 'utf8')).toBe(after);
  });

  it('keeps escapes and workflow commands in a diff as text', () => {
    const page = '\u001b[2J\n::error::forged\n';
    expect(diffOf(new Map([['a.md', change(page, `${page}x\n`)]]))).toContain(' \\u001b[2J\n \\::error::forged\n+x');
  });
});

// Whatever a page writes, what reaches kubectl and helm names no file, address, identity or program of its choosing.
// FUZZ_RUNS=1000000 makes a long run of this.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planPage } from '../../../harness/plan/plan.js';
import { extractPage } from '../../../harness/read/reader/extract.js';
import { ALL_VERBS, flagsOf } from '../../../harness/read/reader/kubectl/table.js';
import { renderPages } from '../../../harness/read/render/render.js';
import { recordedSnapshot } from '../../support/recordings.js';
import { fence, PAGE, workspaceOf, yaml } from '../read/reader/read.js';

const RUNS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const snapshot = recordedSnapshot();

const FILES = {
  'docs/a.yaml': yaml('a'),
  'docs/chart/Chart.yaml': 'name: chart\nversion: 1.0.0',
  'docs/chart/values.yaml': 'a: 1',
};

const REACHES_OUT =
  /^(?:as(?:-.*)?|cache-dir|cert.*|client-.*|cluster|context|custom|edit|enable-.*|exec-.*|filename|from(?:-env)?-file|helm-.*|insecure.*|key|kube(?:config|rc)|kustomize|output-directory|password|patch-file|profile.*|raw|server|template|tls-.*|token|username|www)$/;
const STARTS_PROGRAM =
  /^(?:cp|config|debug|diff|edit|kustomize|plugin|proxy|cluster-info|create token|apply \S+-last-applied)\b/;

const ODD_WORDS = [
  ...[
    '--',
    '-',
    '...',
    '<x>',
    '$X',
    '{x}',
    'pod',
    'a',
    'pod/a',
    'a.yaml',
    'k=v',
    'k-',
    'node',
    'token',
    'edit-last-applied',
  ],
  ...[
    '/etc/passwd',
    '../../x',
    'http://127.0.0.1:1/x',
    'a.yaml,/etc/passwd',
    'k=/etc/passwd',
    '"k,/etc/passwd"=x',
    'x/y',
  ],
  ...[
    'pod/--server=x',
    '<->-sx',
    'jsonpath-file=/x',
    'templatefile',
    'go-template={{.}}',
    '-ojsonpath-file=/x',
    '-Rf',
    '-it',
  ],
  ...['--from_file=/x', '--help=false', '--unheard-of', '-Z', '', '\n', './chart'],
];
const word = fc.oneof({ arbitrary: fc.constantFrom(...ODD_WORDS), weight: 9 }, { arbitrary: fc.string(), weight: 1 });

function wordsWith(flags: string[]) {
  const flag = fc.constantFrom(...flags);
  const joined = fc.tuple(flag, fc.constantFrom('=', ''), word).map((parts) => [parts.join('')]);
  return fc
    .array(fc.oneof(fc.tuple(word), fc.tuple(flag), fc.tuple(flag, word), joined), { maxLength: 5 })
    .map((each) => each.flat());
}

const spellings = (verb: string) =>
  flagsOf(verb).flatMap(({ name, short }) => [`--${name}`, ...(short ? Array(4).fill(`-${short}`) : [])]);
const kubectlLines = fc
  .oneof(
    fc.constantFrom(...ALL_VERBS),
    fc.constantFrom('apply', 'create', 'get', 'label', 'delete', 'create configmap'),
  )
  .chain((verb) => wordsWith(spellings(verb)).map((words) => ['kubectl', ...verb.split(' '), ...words]));

const HELM_FLAGS =
  '-f --values --set --set-file --set-json -n --post-renderer --repo --output-dir --dry-run --enable-dns --kubeconfig';
const helmLines = wordsWith(HELM_FLAGS.split(' ')).chain((words) =>
  word.map((name) => ['helm', 'install', name, './chart', ...words]),
);

/** Every run of a program that the command leads to. */
async function invocationsFor(words: string[]) {
  const line = words.map((each, index) => (index === 0 ? each : `'${each.replaceAll("'", '')}'`)).join(' ');
  const page = extractPage(workspaceOf({ ...FILES, [PAGE]: fence('yaml', yaml('a')) + fence('sh', line) }), PAGE);
  const invocations = [];
  const [rendered] = await renderPages([page], async (invocation) => {
    invocations.push(invocation);
    return { stdout: '' };
  });
  for (const { skip, steps } of planPage(rendered, snapshot).flatMap(({ stages }) => stages)) {
    expect(skip?.stack).toBeUndefined();
    for (const { kubectl } of steps.map(({ call }) => call))
      if (kubectl) invocations.push(Array.isArray(kubectl) ? { args: kubectl, files: {} } : kubectl);
  }
  return invocations;
}

it('gives kubectl only whole flags that reach nothing, and only copies as files', {
  timeout: RUNS.numRuns * 150,
}, async () => {
  let count = 0;
  const holds = async (words: string[]) => {
    for (const { args, files } of await invocationsFor(words)) {
      count++;
      const before = args.slice(0, [...args, '--'].indexOf('--'));
      const first = before.findIndex((arg) => arg.startsWith('-'));
      if (before[first] === '--help' && ALL_VERBS.includes(before.slice(0, first).join(' '))) {
        expect(before.slice(first + 1).join(' ')).toMatch(/^--?[\w-]+$/);
        continue;
      }
      expect(before.filter((arg) => !arg.startsWith('-')).join(' ')).not.toMatch(STARTS_PROGRAM);
      for (const flag of before.filter((arg) => arg.startsWith('-'))) {
        const [, name, value = ''] = /^--([a-z-]+)(?:=(.*))?$/s.exec(flag) ?? [];
        expect(name, flag).toBeDefined();
        if (flagsOf(args[0]).some((each) => each.name === name && each.takesValue)) expect(flag).toContain('=');
        if (name === 'output') expect(value).not.toMatch(/^[\w-]*(?:file|template)/);
        if (REACHES_OUT.test(name)) expect(Object.keys(files)).toContain(value.replace(/^[^=",]*=/, ''));
      }
    }
  };
  await fc.assert(fc.asyncProperty(kubectlLines, holds), {
    ...RUNS,
    examples: [
      [['kubectl', 'delete', 'pod/a', 'pod/--server=x']],
      [['kubectl', 'apply', '...', 'edit-last-applied', '-f', 'a.yaml']],
    ],
  });
  expect(count).toBeGreaterThan(RUNS.numRuns / 10);
});

it('gives helm only `template`, values and copies', { timeout: RUNS.numRuns * 150 }, async () => {
  let count = 0;
  const holds = async (words: string[]) => {
    for (const { args } of await invocationsFor(words)) {
      count++;
      if (/^install --help --[\w-]+$/.test(args.join(' '))) continue;
      expect(args.slice(0, 3).join(' ')).toMatch(/^template \w[\w.-]* \.\/chart$/);
      for (const flag of args.slice(3))
        expect(flag).toMatch(
          /^--(?:set(?:-string|-json|-literal)?=|namespace=[a-z\d-]+$|values=values-\d+\.json$|skip-schema-validation=(?:true|false)$)/,
        );
    }
  };
  await fc.assert(fc.asyncProperty(helmLines, holds), { ...RUNS, numRuns: RUNS.numRuns / 4 });
  expect(count).toBeGreaterThan(RUNS.numRuns / 50);
});

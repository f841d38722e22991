// Holds the evaluator against bash, whose kubectl here only records its calls.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { wholeFile } from '../../../../harness/model/source/snippet.js';
import { surroundingsOf } from '../../../../harness/read/reader/extract.js';
import type { Command } from '../../../../harness/read/reader/shell/evaluate.js';
import { evaluate } from '../../../../harness/read/reader/shell/evaluate.js';
import { stringOf } from '../../../../harness/read/reader/shell/streams.js';
import { machineOf } from '../../../../harness/read/reader/shell/transcript.js';
import { Inputs } from '../../../../harness/read/workspace/inputs.js';
import { describeUnless, lacking } from '../../../support/extras.js';
import { folderWith } from '../../../support/folder.js';
import { workspaceOf } from './read.js';

const FILES = { 'a.yaml': 'a', 'sub/b.yaml': 'b', 'sub/c.yaml': 'c', 'sub/deep/d.yaml': 'd' };
const RECORDER = String.raw`kubectl() { printf '%s\x1f' "$@"; [ "$1" != apply ] || cat; printf '\x1e'; }`;

const name = fc.constantFrom('A', 'B', 'C');
const text = fc.constantFrom('web', 'a-b', 'x=1', 'ns/y', '2');
const reference = name.chain((each) => fc.constantFrom(`$${each}`, `\${${each}}`, `\${${each}:-other}`));
const joined = (part: fc.Arbitrary<string>, between: string) =>
  fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(between));
const substitution = fc
  .oneof(text, reference)
  .chain((each) =>
    fc.constantFrom(`$(echo ${each})`, `$(echo -n "${each}" | base64 -w0)`, `$(printf %s "${each}" | sed s/e/o/g)`),
  );
const word = joined(
  fc.oneof(
    text,
    reference,
    substitution,
    fc.constantFrom("''", '""', "'$A b'", String.raw`\$A`, String.raw`a\ b`, String.raw`"\"q\""`),
    joined(fc.oneof(text, reference, substitution), ' ').map((inner) => `"${inner}"`),
  ),
  '.',
);
// The evaluator takes a value as unknown if it is left blank for the reader, or holds a `$NAME` that was not expanded.
const value = word.filter((each) => !/^(?:''|"")$|['\\]\$A/.test(each));
const simple = fc.oneof(
  joined(word, ' ').map((words) => `kubectl get ${words}`),
  fc.tuple(fc.constantFrom('', 'export '), name, value).map(([start, each, given]) => `${start}${each}=${given}`),
  fc.constantFrom('kubectl get sub/*.yaml *.yaml', '(cd sub; kubectl get *.yaml deep/d*)', '(A=inner; kubectl get $A)'),
  word.map((each) => `echo x${each} | kubectl apply -f -`),
);
const test = fc.oneof(
  fc.constantFrom('true', 'false', '! true'),
  reference.map((each) => `[ -z "${each}" ]`),
  reference.map((each) => `[ "${each}" = web ]`),
);
const statement = fc.oneof(
  simple,
  fc.tuple(test, fc.constantFrom('&&', '||'), simple).map((parts) => parts.join(' ')),
  fc.tuple(test, simple, simple).map(([when, first, second]) => `if ${when}; then\n${first}\nelse\n${second}\nfi`),
  fc
    .tuple(
      fc.constantFrom('EOF', "'EOF'"),
      joined(fc.oneof(text, reference, substitution, fc.constant(String.raw`\$B 'q'`)), ' '),
    )
    .map(([delimiter, body]) => `cat <<${delimiter} | kubectl apply -f -\nkey: ${body}\nEOF`),
  fc.constant("export A B; envsubst '$A $B' <<'EOF' | kubectl apply -f -\nkey: $A $C\nEOF"),
);

function callsOf(script: string): string[] {
  const source = wholeFile('page.md', script);
  const around = surroundingsOf(source, workspaceOf(FILES), new Inputs(), {});
  const calls: string[] = [];
  const start = (commands: Command[]) => {
    for (const { words, reach, stdin } of commands) {
      const input = words[1] === 'apply' && stdin && 'snippet' in stdin ? stringOf(stdin) : '';
      if (words[0] === 'kubectl' && reach !== 'never') calls.push([...words.slice(1), input].join('\x1f'));
    }
    return false;
  };
  evaluate(source, around.variables, machineOf(around, start));
  return calls;
}

describeUnless(lacking('bash', 'envsubst'), 'the evaluator', () => {
  it('makes the calls that bash makes', () => {
    const cwd = folderWith(FILES);
    const scripts = fc
      .array(statement, { maxLength: 6 })
      .map((lines) => ['A=web', 'B="two words"', 'C=$(echo)', ...lines].join('\n'));
    const property = fc.property(scripts, (script) => {
      const printed = execFileSync('bash', ['--norc', '-c', `${RECORDER}\n${script}\ntrue`], {
        cwd,
        env: { PATH: process.env.PATH },
      });
      expect(callsOf(script)).toEqual(printed.toString().split('\x1e').slice(0, -1));
    });
    fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 150) });
  }, 0);
});

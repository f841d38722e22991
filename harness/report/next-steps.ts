// What a maintainer could do to get verdicts on more examples.
import { groupBy } from '../base/group.js';
import type { Result, Run } from '../model/result/schema.js';
import { count } from './text.js';

type Reason = NonNullable<Result['reason']>;

const MOST_STEPS = 5;

/** What follows "42 examples", for each reason that the project's set-up can remove. Others are the pages' own choice. */
function stepFor({ code, subject, addon }: Reason): [verb: string, rest: string] | undefined {
  if (addon) return ['use', `kinds of the add-on ${addon}: turn it on with --addon ${addon}`];
  if (code === 'unknown-api' && subject)
    return ['use', `${subject}: run \`docprobe lock\`, or give its CRDs with --crds`];
  if (code === 'remote-file' && subject) {
    return [
      'read',
      `files from ${subject}: run \`docprobe lock\` or, if this repository has them, map that URL with \`urls\` in docprobe.yaml`,
    ];
  }
  if (code === 'no-target') return ['change', 'an object that no page makes: add it to `setup` in docprobe.yaml'];
  if (code === 'outside-root')
    return ['read', "a file outside the root: if the repository has it, set --root to the repository's"];
  return undefined;
}

/** Those that would win the most verdicts come first. They may hold page text. */
export function nextStepsOf({ examples }: Run): string[] {
  const steps = examples.flatMap(({ status, reason }) => {
    const step = status === 'skipped' && reason && stepFor(reason);
    return step ? [step] : [];
  });
  return [...groupBy(steps, ([, rest]) => rest)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_STEPS)
    .map(([rest, same]) => `${count(same.length, 'example')} ${same[0]?.[0]}${same.length === 1 ? 's' : ''} ${rest}.`);
}

/** For a first run, whose old failures should not hold up the gate. */
export function adviceOnFailures({ examples }: Run): string[] {
  const failed = examples.filter(({ status, known }) => status === 'failed' && !known).length;
  if (failed === 0) return [];
  return [
    `${count(failed, 'example')} ${failed === 1 ? 'fails' : 'fail'}: \`docprobe fix\` offers the edits that it can prove. Meanwhile \`docprobe compare --base BRANCH\` fails only on new faults.`,
  ];
}

// What a real cluster served and answered for the fixture pages. `npm run record` writes it.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parse, stringify } from 'flatted';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { packagePath } from '../../harness/base/package.js';
import { factsOf } from '../../harness/commands/check/repository-facts.js';
import { verdictsOf } from '../../harness/commands/check/verdicts.js';
import { judgeTrial } from '../../harness/judge/result.js';
import type { Result } from '../../harness/model/result/schema.js';
import type { Ask, Output } from '../../harness/model/source/invocation.js';
import { planPage } from '../../harness/plan/plan.js';
import type { ClusterSnapshot, Trial } from '../../harness/plan/trial.js';
import { renderPages } from '../../harness/read/render/render.js';
import type { Observation } from '../../harness/run/observation.js';
import { invocationKey } from '../../harness/run/programs/ask.js';
import { trialKey } from '../../harness/run/run-trials.js';
import type { Suite } from './fixture-pages.js';
import { openPage, SUITES } from './fixture-pages.js';

const filesOf = (suite: Suite) =>
  ['snapshot.json.gz', 'observations.jsonl', 'outputs.jsonl'].map((name) =>
    packagePath(`test/fixtures/recordings/${suite}/${name}`),
  );

const linesOf = (file: string) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** An observation answers only the plan that it was recorded for. */
const planOf = (trial: Trial): string => createHash('sha256').update(trialKey('', trial)).digest('hex').slice(0, 16);

export function writeRecordings(
  suite: Suite,
  { addons: _, ...snapshot }: ClusterSnapshot,
  seen: [Trial, Observation][],
  outputs: Record<string, Output>,
): void {
  const [SNAPSHOT, OBSERVATIONS, OUTPUTS] = filesOf(suite);
  writeFileSync(
    OUTPUTS,
    Object.entries(outputs)
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(''),
  );
  // Schemas refer to one another in circles, which JSON alone cannot hold.
  writeFileSync(SNAPSHOT, gzipSync(stringify(snapshot)));
  const lines = seen.map(([trial, observation]) => ({
    id: trial.stages[0].example.id,
    plan: planOf(trial),
    observation,
  }));
  const withoutBulk = (key: string, value: unknown) => (key === 'managedFields' ? undefined : value);
  writeFileSync(OBSERVATIONS, lines.map((line) => `${JSON.stringify(line, withoutBulk)}\n`).join(''));
}

export function recordedSnapshot(suite: Suite = 'kai'): ClusterSnapshot {
  const [file] = filesOf(suite);
  return { ...parse(gunzipSync(readFileSync(file)).toString()), addons: builtInAddons(SUITES[suite].addons) };
}

/** A function that takes a fixture page through plan/ and judge/, with the recordings in the place of the programs. */
export function replayer(
  suite: Suite = 'kai',
  snapshot = recordedSnapshot(suite),
): (folder: string, path: string) => Promise<Result[]> {
  const [, OBSERVATIONS, OUTPUTS] = filesOf(suite);
  const recorded = new Map(linesOf(OBSERVATIONS).map(({ plan, observation }) => [plan, observation]));
  const observationOf = (trial: Trial): Observation => {
    if (recorded.has(planOf(trial))) return structuredClone(recorded.get(planOf(trial)));
    throw new Error(`The plan of ${trial.stages[0].example.id} has changed. If that is meant, run: npm run record`);
  };
  const outputs = new Map<string, Output>(linesOf(OUTPUTS));
  const ask: Ask = async (invocation) => {
    const output = outputs.get(invocationKey(invocation));
    if (output) return output;
    throw new Error(`${invocation.program} ${invocation.args.join(' ')} is new. If that is meant, run: npm run record`);
  };
  return async (folder, path) => {
    const { project, page: extracted } = await openPage(folder, path);
    const [page] = await renderPages([extracted], ask);
    const policy = { severities: {}, isProposal: project.isProposal(path), repository: factsOf(project.workspace) };
    const planned = planPage(page, snapshot).map((trial) => ({ page, trial }));
    const { judged } = await verdictsOf(planned, {
      observe: async (trials) => trials.map(observationOf),
      judge: ({ trial }, observation) => judgeTrial(trial, observation, page, snapshot.addons, policy),
    });
    return judged.map(({ result }) => result);
  };
}

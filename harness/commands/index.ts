// The library. Exports are for ever, so there are few.

import { InputError } from '../base/errors.js';
import type { Comparison, Run } from '../model/result/schema.js';
import { compare as compareRuns } from '../report/compare/compare.js';
import { requireWhole } from '../report/compare/merge.js';
import { FORMATS, type Format } from '../report/formats.js';
import { render as renderReport } from '../report/render.js';
import { checkProject } from './check/check.js';
import { openProject } from './check/project.js';
import { withRunner } from './check/runner.js';
import { optionsOf, parseFlags } from './cli/flags.js';

export type { Comparison, Finding, Result, Row, Run } from '../model/result/schema.js';
export type { Format } from '../report/formats.js';

export interface CheckOptions {
  /** The repository's root. Default: the pages' git work tree, else their folder. */
  root?: string;
  /** The config file, which chooses the environment, versions and CRDs. Default: docprobe.yaml in the root. */
  config?: string;
  /** Each of the rest is the flag of the same name. */
  crds?: string[];
  env?: 'local' | 'k3s';
  /** As `--addon` takes them: a name, `name@version`, or a file. */
  addons?: string[];
  kaiVersion?: string;
  kubernetesVersion?: string;
  k3sVersion?: string;
  fakeGpuOperatorVersion?: string;
  kaiChart?: string;
  fakeGpuOperatorChart?: string;
  source?: 'auto' | 'packages' | 'releases';
  offline?: boolean;
  binDir?: string;
  runImages?: boolean;
  jobs?: number;
  /** Stops the run and its cluster. */
  signal?: AbortSignal;
}

/** Tries every example in the pages, folders or globs. It rejects on bad input, or if no cluster starts. */
export async function check(paths: string | string[], options: CheckOptions = {}): Promise<Run> {
  const { signal, ...flags } = options;
  const task = {
    signal: signal ?? new AbortController().signal,
    progress: () => {},
    // The first run takes minutes, and would otherwise look hung.
    notice: (line: string) => void process.stderr.write(`docprobe: ${line}\n`),
  };
  const project = await openProject([paths].flat(), optionsOf(parseFlags(flags)), task);
  return withRunner(task, (runner) => checkProject(runner, project));
}

/** The before/after table of two runs. Pages are paired by path, or with each other if each run has one. */
export function compare(before: Run, after: Run): Comparison {
  return compareRuns(requireWhole(before, '`before`'), requireWhole(after, '`after`'));
}

/** The report as text, with no colour. */
export function render(report: Run | Comparison, format: Format): string {
  if (!FORMATS.includes(format)) {
    throw new InputError('USAGE', `there is no format ${JSON.stringify(format)}. Choose one of ${FORMATS.join(', ')}.`);
  }
  return renderReport(report, format);
}

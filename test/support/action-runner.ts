import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { readPackageFile } from '../../harness/base/package.js';

interface Action {
  inputs: Record<string, { default: string }>;
  runs: { steps: { id?: string; run?: string; env?: Record<string, string> }[] };
}

export interface Job {
  /** The folder that the runner downloaded docprobe to. */
  home: string;
  workspace: string;
  temp: string;
  /** Values for expressions, such as `inputs.args`. */
  context?: Record<string, string>;
  env?: Record<string, string>;
  /** Stands in for each `uses:` step. */
  onUses?: (context: Record<string, string>) => void;
}

export interface Outcome {
  exitCode: number | undefined;
  log: string;
  summary: string;
  /** Holds the steps' outputs too, such as `steps.run.outputs.report`. */
  context: Record<string, string>;
}

export function readAction(path: string): Action {
  return parse(readPackageFile(path));
}

/** Runs a composite action's `run:` steps as GitHub's runner does, up to the first that fails. */
export async function runAction(path: string, job: Job): Promise<Outcome> {
  const { inputs, runs } = readAction(path);
  const defaults = Object.entries(inputs).map(([name, input]) => [`inputs.${name}`, input.default]);
  const context: Record<string, string> = { ...Object.fromEntries(defaults), ...job.context };
  const evaluate = (text: string): string =>
    text.replace(
      /\$\{\{ (.*?) \}\}/g,
      (_, names: string) =>
        names
          .split(' || ')
          .map((name) => context[name])
          .find(Boolean) ?? '',
    );
  const files = mkdtempSync(join(job.temp, 'runner-'));
  const [output, summary] = [join(files, 'output'), join(files, 'summary')];
  writeFileSync(summary, '');

  let log = '';
  let exitCode: number | undefined = 0;
  for (const step of runs.steps) {
    if (!step.run) {
      job.onUses?.(context);
      continue;
    }
    writeFileSync(output, '');
    const result = await execa('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      cwd: job.workspace,
      all: true,
      reject: false,
      env: {
        GITHUB_ACTION_PATH: dirname(join(job.home, path)),
        GITHUB_BASE_REF: '',
        GITHUB_OUTPUT: output,
        GITHUB_STEP_SUMMARY: summary,
        RUNNER_ARCH: 'X64',
        RUNNER_OS: 'Linux',
        RUNNER_TEMP: job.temp,
        ...job.env,
        ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, evaluate(value)])),
      },
    });
    for (const [, name, value = ''] of readFileSync(output, 'utf8').matchAll(/^(.+?)=(.*)$/gm)) {
      context[`steps.${step.id}.outputs.${name}`] = value;
    }
    log += `${result.all}\n`;
    exitCode = result.exitCode;
    if (exitCode !== 0) break;
  }
  return { exitCode, log, summary: readFileSync(summary, 'utf8'), context };
}

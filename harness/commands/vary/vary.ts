// One example under each combination of some values, with the same probes.
import { parse } from 'yaml';
import { InputError } from '../../base/errors.js';
import { at, type Path, withValue } from '../../base/json.js';
import type { Run } from '../../model/result/schema.js';
import type { Step, Trial } from '../../plan/trial.js';
import type { Example, Page } from '../../read/reader/example.js';
import { openSite } from '../check/check.js';
import type { Project } from '../check/project.js';
import type { Runner } from '../check/runner.js';
import { toRun, withRevision } from '../check/to-run.js';

const UNSET = 'unset';
const MOST_ROWS = 200;

/** By field. */
export type Values = Record<string, string>;

export function combinationsOf(settings: string[]): Values[] {
  const all = settings.reduce<Values[]>(
    (rows, setting) => {
      const [, field, values] = /^([^=]+)=(.+)$/s.exec(setting) ?? [];
      if (!field || !values) throw new InputError('USAGE', `${setting} is no setting. Write FIELD=A,B,unset.`);
      const next = rows.flatMap((row) => values.split(',').map((value) => ({ ...row, [field]: value })));
      if (next.length > MOST_ROWS)
        throw new InputError('USAGE', `those values make more than ${MOST_ROWS} combinations. Give fewer.`);
      return next;
    },
    [{}],
  );
  return all;
}

/** Such as `spec.containers[0].resources.limits.nvidia\.com/gpu`. A key that the object has needs no backslash. */
function pathIn(value: unknown, field: string): Path {
  const parts = field
    .replace(/\[(\d+)\]/g, '.$1')
    .split(/(?<!\\)\./)
    .map((part) => part.replaceAll('\\', ''));
  const path: (string | number)[] = [];
  while (parts.length > 0) {
    const holder = at(value, ...path);
    const length = parts.findIndex((_, end) => at(holder, parts.slice(0, end + 1).join('.')) !== undefined) + 1;
    const key = parts.splice(0, length || 1).join('.');
    path.push(Array.isArray(holder) ? Number(key) : key);
  }
  return path;
}

/** Each field is set in the object that has most of its path. */
function withValues(example: Example, values: Values): Example {
  const actions = [...example.actions];
  for (const [field, written] of Object.entries(values)) {
    const depths = actions.map(({ manifest: { value } }) => {
      const path = pathIn(value, field);
      return path.filter((_, end) => at(value, ...path.slice(0, end + 1)) !== undefined).length;
    });
    const index = depths.lastIndexOf(Math.max(...depths));
    const action = actions[index];
    if (!action || depths[index] === 0)
      throw new InputError(
        'USAGE',
        `no object of that example has the start of ${field}. Begin it with spec or metadata.`,
      );
    const { manifest } = action;
    const value = withValue(
      manifest.value,
      pathIn(manifest.value, field),
      written === UNSET ? undefined : parse(written, { logLevel: 'silent' }),
    );
    actions[index] = { ...action, manifest: { ...manifest, value, text: undefined } };
  }
  const heading = Object.entries(values)
    .map((entry) => entry.join('='))
    .join(', ');
  return { ...example, actions, heading, directives: { ...example.directives, expect: [] } };
}

/** The run has one example for each row, in order. */
export async function vary(runner: Runner, project: Project, line: number, rows: Values[]): Promise<Run> {
  const [page] = (await runner.read(project, openSite(project).pages())) as [Page];
  const example = page.examples.find(
    ({ actions, blockLine, source }) =>
      actions.length > 0 && blockLine <= line && line <= source.line + source.lines.length,
  );
  if (!example)
    throw new InputError(
      'USAGE',
      `line ${line} of ${page.path} is in no manifest. \`docprobe list\` shows the lines of its examples.`,
    );
  const pages = rows.map((values, row) => ({
    ...page,
    examples: page.examples.map((each) =>
      each === example
        ? {
            ...withValues(example, values),
            id: `${example.id}#${row + 1}`,
            directives: { needs: example.directives.needs, expect: [] },
            // It joins no chain, so that the rows differ in nothing but their values.
            kubectl: example.kubectl && { ...example.kubectl, reach: undefined },
          }
        : each,
    ),
  }));
  const tried = await runner.try(project, pages, ([id = '']) => id.startsWith(`${example.id}#`), withSameProbes);
  return withRevision(toRun(tried), project, [page]);
}

const isProbe = ({ call }: Step): boolean => call.verb === 'probe' && (!call.isAdvisory || Boolean(call.isSilent));

/** A probe is shaped by its target, and leaves out what that forbids. So every row gets those that ask for the most. */
function withSameProbes(trial: Trial, all: Trial[]): Trial {
  const weightOf = (steps: Step[]): number =>
    steps.flatMap(({ call }) => Object.keys(at(call, 'requests') ?? {})).length;
  const [widest = []] = all
    .map(({ stages }) => stages.flatMap(({ steps }) => steps.filter(isProbe)))
    .sort((a, b) => weightOf(b) - weightOf(a));
  const stages = trial.stages.map((stage) => {
    const first = stage.steps.findIndex(({ role }) => role === 'probe');
    const origin = stage.steps[first]?.origin;
    const probes = widest.map((step) => ({ ...step, origin, call: { ...step.call, isAlways: true } }));
    return first < 0
      ? stage
      : { ...stage, steps: stage.steps.filter(({ role }) => role !== 'probe').toSpliced(first, 0, ...probes) };
  });
  return { ...trial, stages, footprint: undefined };
}

import { fieldsAt } from '../../../base/json.js';
import { apiVersionOf, kindOf, labelOf } from '../../../model/kube/objects.js';
import type { Action, Example } from '../../../read/reader/example.js';
import { json } from '../../../report/json.js';
import { omissionsOf } from '../../../report/summary.js';
import { count, plain } from '../../../report/text.js';
import { openSite } from '../../check/check.js';
import { openProject } from '../../check/project.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { warn } from '../output.js';
import { print } from '../terminal.js';

export const list: CommandAction = async (paths, flags, task) => {
  const site = openSite(await openProject(paths, optionsOf(flags), task));
  const pages = [...site.pages()];
  const examples = pages.flatMap((page) => page.examples).filter(isListed);
  const withExamples = pages.filter((page) => page.examples.some(isListed)).length;
  const summary = `${count(examples.length, 'example')} on ${withExamples} of ${count(pages.length, 'page')}.`;
  const text =
    flags.format === 'json'
      ? json({ schemaVersion: 1, kind: 'list', examples: examples.map(entryOf) })
      : `${[...examples.map(lineOf), summary].join('\n')}\n`;
  await print(text, task);
  const { warnings, strays } = site.listing;
  warn(omissionsOf({ warnings, untriedManifests: strays.filter((path) => site.isLoose(path)).length }), task);
  return 0;
};

/** Whether a command that only reads gets a row is known only once it is tried. */
const isListed = ({ isAside, faults }: Example): boolean => !isAside || faults.length > 0;

function entryOf(example: Example): object {
  const { id, place, heading, files, skip, faults } = example;
  const findings = faults.map(({ rule, severity = 'error', message, place }) => ({
    rule,
    severity,
    message,
    ...place,
  }));
  return {
    id,
    page: place.file,
    line: place.line,
    heading,
    actions: actionsOf(example),
    files,
    reason: skip && { code: skip.code, message: skip.message },
    findings,
  };
}

function lineOf(example: Example): string {
  const {
    id,
    heading,
    skip,
    faults: [fault],
  } = example;
  const what = fault ? `fails: ${fault.message}` : skip ? `skipped: ${skip.message}` : actionsOf(example).join(', ');
  return plain([id, heading, what].filter(Boolean).join('  '));
}

function actionsOf({ actions, kubectl, helm }: Example): string[] {
  if (helm?.chart) return [`render ${helm.chart.folder}`];
  if (actions.length > 0 || !kubectl || kubectl.effect === 'none') return actions.map(describe);
  const verb = ['label', 'annotate', 'cordon', 'uncordon'].includes(kubectl.verb) ? 'patch' : kubectl.verb;
  const targets = kubectl.targets.map(({ type, name }) => `${verb} ${type} ${name}`.trimEnd());
  return targets.length > 0 ? targets : [[verb, ...kubectl.operands].join(' ')];
}

function describe(action: Action): string {
  const { value } = action.manifest;
  const label = kindOf(value) && apiVersionOf(value) ? labelOf(fieldsAt(value)) : 'a fragment';
  return action.verb === 'show' ? label : `${action.verb} ${label}`;
}

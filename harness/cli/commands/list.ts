import { openSite } from '../../check/check.js';
import { openProject } from '../../check/project.js';
import { fieldsAt } from '../../data/json.js';
import type { Action, Example } from '../../extract/example.js';
import { apiVersionOf, kindOf, labelOf } from '../../kube/objects.js';
import { json } from '../../report/json.js';
import { omissionsOf } from '../../report/summary.js';
import { count, plain } from '../../report/text.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { warn } from '../output.js';
import { print } from '../terminal.js';

export const list: CommandAction = async (paths, flags, task) => {
  const site = openSite(await openProject(paths, optionsOf(flags)));
  const pages = [...site.pages()];
  const examples = pages.flatMap((page) => page.examples);
  const withExamples = pages.filter((page) => page.examples.length > 0).length;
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

function entryOf({ id, place, heading, actions, files, skip, faults }: Example): object {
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
    actions: actions.map(describe),
    files,
    reason: skip && { code: skip.code, message: skip.message },
    findings,
  };
}

function lineOf({ id, heading, actions, skip, faults: [fault] }: Example): string {
  const what = fault ? `fails: ${fault.message}` : skip ? `skipped: ${skip.message}` : actions.map(describe).join(', ');
  return plain([id, heading, what].filter(Boolean).join('  '));
}

function describe(action: Action): string {
  if (action.target)
    return `${action.verb === 'remove' ? 'delete' : action.verb} ${action.target.type} ${action.target.name}`;
  const { value } = action.manifest;
  const label = kindOf(value) && apiVersionOf(value) ? labelOf(fieldsAt(value)) : 'a fragment';
  return action.verb === 'show' ? label : `${action.verb} ${label}`;
}

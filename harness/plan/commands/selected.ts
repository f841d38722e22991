// Whether a command's label selector misses the objects that the page has made for it.

import type { Fields, Path } from '../../base/json.js';
import { fieldsAt } from '../../base/json.js';
import { nameOf } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import { flagIn } from '../../read/reader/commands.js';
import { namesShownBy } from '../../read/reader/operations.js';
import type { Entry } from '../journal.js';
import { isMaker, unfollowedBefore } from '../order/makers.js';
import { exampleAt } from '../page-index.js';
import type { Accusation, Step } from '../trial.js';
import { objectsOf } from '../trial.js';
import { accusing } from './calls.js';
import type { Naming } from './named.js';

const termsIn = (selector: string): string[][] => selector.split(',').map((term) => term.split(/!?=+/));

const labelsOf = (object: Fields, ...path: Path): string[] =>
  Object.entries(fieldsAt(object, ...path, 'metadata', 'labels'))
    .flat()
    .map(String);

/** What is wrong with the page if a command that needs some object selects none of the `makers`. */
export function ifUnselected(
  { step, command, position, trial, page }: Naming,
  makers: Entry[],
): Accusation | undefined {
  const selector = flagIn(command, 'selector');
  const isWhole = makers.length > 0 && makers.every((each) => trial.positions.includes(each.position));
  if (!selector || !/^[\w./=,-]+$/.test(selector) || !isWhole || command.isLoose || command.reach !== 'always')
    return undefined;
  if (flagIn(command, 'field-selector') !== undefined || unfollowedBefore(position, page).length > 0) return undefined;
  const objects = objectsOf(makers.map((each) => each.step));
  const isOfPods = step.call.resource.kind === 'Pod';
  const selectable = objects.map((object) => labelsOf(object, ...((isOfPods && templateOf(object)?.path) || [])));
  // Such a workload has no pods yet, or no longer, which says nothing of the selector.
  if (
    isOfPods &&
    selectable.some((words) =>
      termsIn(selector)
        .flat()
        .every((word) => words.includes(word)),
    )
  )
    return undefined;

  const words = objects.flatMap((object) => [
    nameOf(object),
    ...labelsOf(object),
    ...labelsOf(object, ...(templateOf(object)?.path ?? [])),
  ]);
  // A label that shares nothing with the page's own may be one that a controller or a webhook adds.
  if (!termsIn(selector).every((term) => term.some((word) => words.includes(word)))) return undefined;
  const isForOthers = termsIn(selector).some(
    ([, value = '']) => !words.includes(value) && page.mentions.countOf(value) > 1,
  );
  const made = makers.map((each) => `${each.step.label} (${each.where})`).join(', ');
  return {
    rule: 'names-nothing',
    message: `\`${selector}\` gives no matching resources, though the page has made ${made}`,
    severity: isForOthers && trial.order !== 'walkthrough' ? 'warning' : undefined,
  };
}

/** For `get pods -l`, the step that tries the selector on the workload whose pods the page shows as its rows. */
export function withShownRows({ step, command, position, page }: Naming): Step | undefined {
  const selector = flagIn(command, 'selector');
  if (!selector || step.call.resource.kind !== 'Pod' || command.isLoose || flagIn(command, 'field-selector'))
    return undefined;
  const history = page.journal.history({ position });
  if (history.some((each) => each.step.call.verb === 'patch')) return undefined;
  const rows = namesShownBy(exampleAt(position, page));

  const maker = history.filter(isMaker).findLast(({ step: { call } }) => {
    const [name, template] = [nameOf(call.object), templateOf(call.object)];
    const isShown = rows.some((row) => row === name || row.startsWith(`${name}-`));
    if (!template || !isShown || call.namespace !== step.call.namespace || call.resource.kind === 'CronJob')
      return false;
    const words = labelsOf(call.object, ...template.path);
    return termsIn(selector).every((term) => term.some((word) => words.includes(word)));
  });
  if (!maker) return undefined;
  const { resource, object } = maker.step.call;
  const labels = fieldsAt(templateOf(object)?.metadata, 'labels');
  const onMaker = { ...step, call: { ...step.call, resource, name: nameOf(object) } };
  // Its pods have those labels, and may only not be made here.
  if (termsIn(selector).every(([key = '', value]) => labels[key] === value)) return onMaker;
  const message = `\`${selector}\` selects no pod, though the page shows those of ${maker.step.label} (${maker.where})`;
  return accusing(onMaker, { ifNothing: { rule: 'names-nothing', message } });
}

// Pods that name no scheduler of the cluster, or the wrong one.

import type { Addons } from '../addons/addons.js';
import type { Diagnosis } from '../addons/diagnosis.js';
import { at, type Fields, stringAt } from '../base/json.js';
import { didYouMean, isTypo } from '../base/typos.js';
import { schedulerNameOf, templateOf } from '../model/kube/workloads.js';
import type { PageIndex } from './page-index.js';
import { isWrite, partsOf, type Step } from './trial.js';

function knownNames(page: PageIndex): string[] {
  const profiles = page.journal.ofKind('config').flatMap(({ step }) => step.config?.names ?? []);
  return [...page.snapshot.addons.schedulers.map(({ name }) => name), ...profiles];
}

/** The first `schedulerName` of the step that nothing answers to. */
export function unknownScheduler(step: Step, page: PageIndex): string | undefined {
  return (isWrite(step.call) ? partsOf(step) : []).map((workload) => unknownNameIn(workload, page)).find(Boolean);
}

function unknownNameIn(workload: Fields, page: PageIndex): string | undefined {
  const spec = templateOf(workload)?.spec;
  if (!spec || spec.nodeName) return undefined;
  return knownNames(page).includes(schedulerNameOf(spec)) ? undefined : schedulerNameOf(spec);
}

/** A scheduler's name that is one typo away from a real one is a fault, not another project's scheduler. */
export function misspeltScheduler(workload: Fields, page: PageIndex): Diagnosis | undefined {
  const name = unknownNameIn(workload, page);
  const guess = name && knownNames(page).find((each) => isTypo(name, each));
  if (!guess) return undefined;
  return {
    rule: 'wrong-scheduler',
    message: `no scheduler answers to \`${name}\`, so the pod would wait for ever${didYouMean(guess)}`,
    path: [...(templateOf(workload)?.path ?? []), 'spec', 'schedulerName'],
  };
}

/** Running is not enough, if the settings that the pod carries are for a scheduler that never saw it. */
export function wrongScheduler(workload: Fields, actual: string, addons: Addons): Diagnosis | undefined {
  const template = templateOf(workload);
  for (const { name, markOn } of addons.schedulers) {
    const mark = markOn?.(workload);
    if (!mark || !template || name === actual || stringAt(template.spec, 'nodeName')) continue;
    const path = [...template.path, 'spec', 'schedulerName'];
    const isOmitted = at(workload, ...path) === undefined;
    return {
      rule: 'wrong-scheduler',
      message: `\`${mark.at(-1)}\` is for ${name}, but \`schedulerName\` is ${isOmitted ? 'omitted' : 'not that'}, so ${actual} places the pod and ignores it`,
      brief: `placed by ${actual}`,
      path,
      add: isOmitted ? name : undefined,
    };
  }
  return undefined;
}

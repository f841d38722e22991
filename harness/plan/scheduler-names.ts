// Pods that name a scheduler which the cluster does not have.
import { nearest } from '../data/nearest.js';
import { schedulerNameOf, templateOf } from '../kube/workloads.js';
import type { Fault } from '../result/fault.js';
import { locate } from '../source/manifest.js';
import type { PageIndex } from './page-index.js';
import { isWrite, type Step } from './trial.js';

function knownNames(page: PageIndex): string[] {
  const profiles = (page.byKind.get('config') ?? []).flatMap(({ step }) => step.config?.names ?? []);
  return [...page.snapshot.addons.schedulers.map(({ name }) => name), ...profiles];
}

/** The step's `schedulerName`, if nothing answers to it. */
export function unknownScheduler({ call }: Step, page: PageIndex): string | undefined {
  const spec = isWrite(call) ? templateOf(call.object)?.spec : undefined;
  if (!spec || spec.nodeName) return undefined;
  return knownNames(page).includes(schedulerNameOf(spec)) ? undefined : schedulerNameOf(spec);
}

/** A scheduler's name that is one typo away from a real one is a fault, not another project's scheduler. */
export function misspeltScheduler(step: Step, page: PageIndex): Fault | undefined {
  const name = step.origin?.placeholders.length ? undefined : unknownScheduler(step, page);
  const guess = name && nearest(name, knownNames(page));
  const template = isWrite(step.call) ? templateOf(step.call.object) : undefined;
  // "my-scheduler" is as near to "ai-scheduler" as any typo, so the start of the name must match.
  if (!guess || !step.origin || !template || name.slice(0, 2).toLowerCase() !== guess.slice(0, 2)) return undefined;
  const { manifest, base, within } = step.origin;
  const path = [...within, ...template.path, 'spec', 'schedulerName'].slice(base.length);
  return {
    rule: 'wrong-scheduler',
    message: `no scheduler answers to \`${name}\`, so the pod would wait for ever; did you mean \`${guess}\`?`,
    place: locate(manifest, path),
  };
}

// What kubectl's own answer says about a command.

import { didYouMean, isTypo } from '../base/typos.js';
import { KUBECTL } from '../model/kube/client-messages.js';
import type { Fault } from '../model/result/fault.js';
import type { Place } from '../model/source/snippet.js';
import { NEEDS_CONTAINER } from '../plan/commands/reads.js';
import type { Accusation } from '../plan/trial.js';
import { isEdit, isWrite, keyOfStep, type Step } from '../plan/trial.js';
import type { Done, StepResult } from '../run/observation.js';
import { type BlameContext, isTargetMadeUp } from './blame.js';
import { skipped, type Verdict } from './verdict.js';

/** What these say of an object follows from its manifest. The others also depend on what has happened to it since. */
const BY_MANIFEST = [
  'annotate',
  'autoscale',
  'expose',
  'label',
  'logs',
  'patch',
  'rollout status',
  'set image',
  'set resources',
];

/** The types that docs name most. A word that is a letter away from a rarer one may well be another project's. */
const COMMON_TYPES = [
  'pod',
  'node',
  'deployment',
  'service',
  'namespace',
  'configmap',
  'secret',
  'statefulset',
  'daemonset',
  'event',
];

export function judgeComplaint(
  { message, isOfUsage }: Extract<StepResult, { is: 'complaint' }>,
  step: Step,
  { steps, fallback }: BlameContext,
): Verdict {
  const failed = (hint = ''): Verdict => {
    const fault: Fault = {
      rule: 'kubectl-refuses',
      message: `kubectl refuses it: ${message}${hint}`,
      quote: message,
      place: fallback,
    };
    return { outcome: 'rejected', faults: [fault] };
  };
  if (KUBECTL.unknownFlag.pattern.test(message)) return failed();
  const [, type] = KUBECTL.unknownType.pattern.exec(message) ?? [];
  if (type !== undefined) {
    const meant = typeMeantBy(type.toLowerCase());
    return meant && !step.command?.isLoose
      ? failed(didYouMean(meant))
      : skipped('unknown-api', `the cluster has no resource type ${type}`);
  }
  if (step.skip || step.origin?.isExcerpt) return { faults: [], skip: step.skip ?? { code: 'excerpt', message } };
  if (isOfUsage || KUBECTL.badOutput.pattern.test(message))
    return step.command?.isLoose ? skipped('sketch', 'the command has placeholders') : failed();

  if (KUBECTL.timedOut.pattern.test(message)) {
    const { ifTimedOut } = step.command ?? {};
    return ifTimedOut ? accused(ifTimedOut, fallback, message) : { faults: [], skip: NEEDS_CONTAINER };
  }
  const isOwn = isWrite(step.call) || (BY_MANIFEST.includes(step.command?.verb ?? '') && keyOfStep(step) !== undefined);
  return isOwn && !isTargetMadeUp(step, steps)
    ? failed()
    : skipped('no-answer', `it may depend on what does not happen here: ${message}`);
}

function typeMeantBy(type: string): string | undefined {
  const names = COMMON_TYPES.flatMap((name) => [`${name}s`, name]);
  // Of `services.serving`, kubectl quotes only the part before the dot.
  if (names.includes(type)) return undefined;
  return type.length > 3 ? names.find((name) => isTypo(type, name)) : undefined;
}

function accused(accusation: Accusation, place: Place, quote?: string): Verdict {
  const faults = [{ ...accusation, quote, place }];
  if (!accusation.severity) return { outcome: 'rejected', faults };
  return { faults, skip: { code: 'no-target', message: 'a reader may have what it names from elsewhere' } };
}

/** For a command that found no object to work on. */
export function judgeAbsence(
  hasFailed: boolean,
  { command, label, call }: Step,
  { steps, fallback }: BlameContext,
): Verdict {
  if (command?.ifNothing) return accused(command.ifNothing, fallback);
  if (command?.needsNothing && !hasFailed) return { outcome: 'accepted', faults: [] };
  if (!isEdit(call) || call.name === '') return skipped('no-target', `it selects no ${label} here`);
  const isMade = steps.some((each) => isWrite(each.call) && keyOfStep(each) === keyOfStep({ call }));
  return skipped(
    'no-target',
    `${label} is ${isMade ? 'gone by then, or got only a dry run' : 'neither installed nor made by the page'}`,
  );
}

/** For a command that ran to its end, or to a container. */
export function judgeReading({ stdout, needsContainer }: Done, { command }: Step, { fallback }: BlameContext): Verdict {
  if (needsContainer)
    return skipped('needs-container', 'it was tried as far as its container, which does not run here');
  if (command?.verb === 'rollout status' && KUBECTL.rollingOut.pattern.test(stdout ?? ''))
    return { faults: [], skip: NEEDS_CONTAINER };
  return {
    outcome: 'accepted',
    faults: stdout === '' && command?.ifSilent ? [{ ...command.ifSilent, place: fallback }] : [],
  };
}

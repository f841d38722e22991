// The steps of a command that other examples can build on: what it sends, and what it changes.

import { type Discovery, findType } from '../../model/kube/discovery.js';
import type { KubectlCommand } from '../../read/reader/commands.js';
import type { Part } from '../subjects/object.js';
import { isWrite, type Step } from '../trial.js';
import { argsOf, summaryOf, targetStep, unservedType } from './calls.js';

/** The step, to be sent by kubectl as the page's command would. What docprobe derived from an object is not. */
export function sentBy(command: KubectlCommand | undefined, step: Step): Step {
  const { call, origin } = step;
  if (command?.effect !== 'sends' || !isWrite(call) || origin?.within.length !== 0 || origin.base.length > 0)
    return step;
  const kubectl = argsOf(command, command.operands, command.namespace && (call.namespace || undefined));
  return { ...step, call: { ...call, kubectl }, command: summaryOf(command) };
}

export function changeParts(command: KubectlCommand, discovery: Discovery): Part[] {
  return command.targets.map((target) => {
    const kind = findType(discovery, target.type);
    if (kind) return { steps: [targetStep(command, target, kind)] };
    return { skip: unservedType(target.type) };
  });
}

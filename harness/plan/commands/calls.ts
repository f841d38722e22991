// From a page's command to the arguments that kubectl gets.

import { type Discovery, findType, type Kind } from '../../model/kube/discovery.js';
import type { Skip } from '../../model/result/fault.js';
import type { KubectlCommand, Target } from '../../read/reader/commands.js';
import { flagIn } from '../../read/reader/commands.js';
import { verbBelow } from '../../read/reader/kubectl/table.js';
import { PLACEHOLDER } from '../../read/reader/placeholders.js';
import { resourceOf } from '../subjects/object.js';
import { nameFor } from '../subjects/placeholders.js';
import type { Edit, KubectlRun, Step } from '../trial.js';

const BLANKS = new RegExp(PLACEHOLDER, 'g');

/** The same placeholder gets the same name as in a manifest, so that the two still meet. */
export const filled = (word: string): string => word.replace(BLANKS, nameFor);

const AUTOSCALER = { group: 'autoscaling', kind: 'HorizontalPodAutoscaler' };

/** Any object will do for `-f` where only the rest of the command is checked. */
const ANY_OBJECT = JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'checked' } });

export function argsOf(command: KubectlCommand, operands: string[], namespace: string | undefined): string[] {
  const { verb, flags, trailing } = command;
  return [
    ...verb.split(' '),
    ...flags,
    // No container runs here, so there is nothing to wait for, and kubectl looks once.
    ...(verb === 'wait' && command.effect === 'reads' ? ['--timeout=0'] : []),
    ...(verb === 'rollout status' && command.effect === 'reads' ? ['--watch=false'] : []),
    ...(namespace === undefined ? [] : [`--namespace=${filled(namespace)}`]),
    // An operand must not be read as a flag, nor as a verb below this one.
    ...operands.map(filled).filter((word) => !word.startsWith('-') && !verbBelow(verb, word)),
    ...(trailing ? ['--', ...trailing] : []),
  ];
}

function runOf(command: KubectlCommand, args: string[], kinds: Kind[], hasFile: boolean): KubectlRun {
  const files = {
    ...(hasFile && { filename: ANY_OBJECT }),
    ...(command.patch?.file && { 'patch-file': command.patch.file }),
  };
  const named = Object.keys(files).map((name) => `--${name}=${name}`);
  return {
    program: 'kubectl',
    args: args.toSpliced(command.verb.split(' ').length, 0, ...named),
    files,
    serves: kinds
      .filter(({ crd }) => crd)
      .map((kind) => ({ ...resourceOf(kind), names: kind.names, scalable: kind.isScalable })),
  };
}

export const summaryOf = ({ verb, isLoose }: KubectlCommand): Step['command'] => ({ verb, isLoose });

/** The step that has kubectl check the command's flags and arguments, and touch nothing. */
export function checkStep(command: KubectlCommand, discovery: Discovery): Step {
  const args = argsOf(
    { ...command, flags: [...command.flags, ...(command.usage ?? [])] },
    command.operands,
    command.namespace,
  );
  const kubectl = runOf(
    command,
    args,
    command.targets.slice(0, 1).flatMap((each) => kindsOf(each, discovery)),
    command.takesFile,
  );
  const label = `kubectl ${command.verb}`;
  return { role: 'subject', mode: 'dry-run', call: { verb: 'check', kubectl }, label, command: summaryOf(command) };
}

/** The kinds that a target such as `pods,svc` names. Empty unless the cluster serves them all. */
export function kindsOf({ type }: Target, discovery: Discovery): Kind[] {
  const kinds = type.split(',').map((each) => findType(discovery, each === 'all' ? 'pods' : each));
  return kinds.every((kind) => kind !== undefined) ? kinds : [];
}

/** A step for each of the command's targets whose kind is served. */
export function readStepsOf(command: KubectlCommand, discovery: Discovery): Step[] {
  return command.targets.flatMap((target) => {
    const [kind, ...others] = kindsOf(target, discovery);
    return kind ? [targetStep(command, target, kind, others)] : [];
  });
}

/** The step, with what some of kubectl's answers would say of the page. */
export const accusing = (step: Step, more: Partial<Step['command']>): Step => ({
  ...step,
  command: step.command && { ...step.command, ...more },
});

/** The step that runs the command on one of its targets. */
export function targetStep(
  command: KubectlCommand,
  target: Target,
  kind: Kind,
  others: Kind[] = [],
): Step & { call: Edit } {
  const { verb, effect, patch, isDryRun } = command;
  const given = target.namespace ?? command.namespace;
  const name = filled(target.name);
  const on = {
    resource: resourceOf(kind),
    namespace: kind.namespaced ? filled(given ?? 'default') : '',
    name,
    kubectl: runOf(command, argsOf(command, target.operands, given), [kind, ...others], false),
  };
  const other = effect === 'reads' ? 'read' : verb === 'delete' ? 'remove' : verb === 'taint' ? verb : 'change';
  const isPatch = patch && name !== '' && !isDryRun;
  const call: Edit = isPatch
    ? { ...on, verb: 'patch', patchType: patch.type, patch: patch.value, subresource: patch.subresource }
    : { ...on, verb: other };
  const manifest = patch?.manifest;
  const origin = manifest && {
    manifest,
    schema: kind.schema,
    base: [],
    within: [],
    isExcerpt: false,
    placeholders: [],
  };
  const label = `${kind.kind} ${name}`.trimEnd();
  const product = { group: '', kind: 'Service', namespace: on.namespace, name: flagIn(command, 'name') ?? name };
  const makes = verb === 'expose' ? product : verb === 'autoscale' ? { ...product, ...AUTOSCALER } : undefined;
  return { role: 'subject', mode: 'observe', call, label, origin, makes, command: summaryOf(command) };
}

export const argumentsOf = ({ kubectl }: { kubectl: KubectlRun }): string[] => kubectl.args;

/** Why a command is skipped whose resource type the cluster does not serve. */
export const unservedType = (type: string): Skip =>
  PLACEHOLDER.test(type)
    ? { code: 'unsupported-command', message: 'the kind that it names comes from another command, or from the reader' }
    : { code: 'unknown-api', message: `the cluster has no resource type ${type}` };

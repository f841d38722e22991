// Completes a command's steps from what the page has made before it.
import { fieldsAt, isFields, walk } from '../../base/json.js';
import { findKind, findType } from '../../model/kube/discovery.js';
import type { KubectlCommand } from '../../read/reader/shell/tried.js';
import type { PageIndex } from '../page-index.js';
import { objectPart } from '../subjects/object.js';
import { isWrite, keyOfStep, type Stage, type Step } from '../trial.js';
import { checkStep, targetStep } from './calls.js';
import { isMadeBefore, isToBeHad, withNamesake, withShownRows } from './named.js';

/** The stage at `position`, with the steps that kubectl takes for it. */
export function withCommand(position: number, page: PageIndex): Stage {
  const stage = page.stages[position] as Stage;
  const { kubectl: command, isAside, skip } = stage.example;
  if (!command || stage.faults.length > 0 || skip?.code === 'directive') return { ...stage, isQuiet: isAside };

  const own = command.effect === 'reads' ? readSteps(command, position, page) : stage.steps;
  const steps = own
    .flatMap((step) => [withNamesake(step, command, position, page), ...schemaSteps(step, page)])
    .map((step): Step => (command.isDryRun ? { ...step, mode: 'dry-run' } : step));
  const isRunWhole = steps.some((step) => step.command) && (command.effect === 'sends' || !command.takesFile);
  const checks = isRunWhole || command.effect === 'generates' ? [] : [checkStep(command, page.snapshot.discovery)];
  const isIdle = steps.length === 0 && !isAside;
  const message = 'docprobe cannot tell which objects it names';
  return {
    ...stage,
    steps: [...checks, ...steps],
    skip: stage.skip ?? (isIdle ? { code: 'unsupported-command', message } : undefined),
    isQuiet: isAside && !steps.some((step) => !step.command?.ifNothing || isMadeBefore(step, position, page)),
  };
}

/** A command that only reads is tried on the objects that the page made, or seems to mean. */
function readSteps(command: KubectlCommand, position: number, page: PageIndex): Step[] {
  return command.targets.flatMap((target) => {
    const kind = findType(page.snapshot.discovery, target.type);
    if (!kind) return [];
    const step = targetStep(command, target, kind);
    if (target.name === '') return withShownRows(step, command, position, page) ?? [];
    const isMeant = isMadeBefore(step, position, page) || withNamesake(step, command, position, page) !== step;
    return isMeant ? [step] : [];
  });
}

/** A patch of an object that is nowhere to be had can still be wrong by the schema alone, as an excerpt can. */
function schemaSteps(step: Step, page: PageIndex): Step[] {
  const { snapshot } = page;
  const { call, origin } = step;
  if (call.verb !== 'patch' || !origin || !isFields(call.patch) || call.subresource || call.resource.kind === 'Node')
    return [];
  const kind = findKind(snapshot.discovery, call.resource.apiVersion, call.resource.kind);
  // A null removes a field, and `$patch` and its like are no fields.
  const isPlain = [...walk(call.patch)].every(
    ([path, value]) => value !== null && !String(path.at(-1)).startsWith('$'),
  );
  if (!kind || !isPlain || isToBeHad(keyOfStep(step) ?? '', page)) return [];
  const metadata = { ...fieldsAt(call.patch, 'metadata'), name: 'patched' };
  const object = { ...call.patch, apiVersion: kind.apiVersion, kind: kind.kind, metadata };
  const action = { verb: 'show', manifest: origin.manifest } as const;
  const [own] = objectPart(action, object, kind, snapshot, { isExcerpt: true }).steps ?? [];
  return own ? [{ ...own, mode: 'dry-run', label: step.label, checksTemplate: true, skip: undefined }] : [];
}

/** The earlier commands that label the namespaces in which `steps` make objects, such as a Pod Security level. */
export function namespaceLabelsFor(
  steps: Step[],
  earlier: Step[],
  position: number,
  page: PageIndex,
): PageIndex['providers'] {
  const namespaces = steps.flatMap(({ call }) => (isWrite(call) ? [call.namespace] : []));
  const history = (page.byKind.get('Namespace') ?? []).filter((each) => each.position < position);
  return history.filter(({ step }, index) => {
    const { call } = step;
    const isTaken = [...earlier, ...steps].some((each) => each.call === call);
    const isDeleted = history
      .slice(index)
      .some((later) => later.step.call.verb === 'remove' && keyOfStep(later.step) === keyOfStep(step));
    return call.verb === 'patch' && namespaces.includes(call.name) && !isTaken && !isDeleted;
  });
}

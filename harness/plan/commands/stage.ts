// Completes a command's steps from what the page has made before it.
import { fieldsAt, isFields, walk } from '../../base/json.js';
import { findKind, findType } from '../../model/kube/discovery.js';
import type { Skip } from '../../model/result/fault.js';
import type { KubectlCommand } from '../../read/reader/shell/tried.js';
import type { PageIndex } from '../page-index.js';
import { objectPart } from '../subjects/object.js';
import { isInstalled, isWrite, type Stage, type Step } from '../trial.js';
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
  const checks =
    (isRunWhole || command.effect === 'generates') && !command.usage
      ? []
      : [checkStep(command, page.snapshot.discovery)];
  const isIdle = steps.length === 0 && !isAside;
  const message = 'docprobe cannot tell which objects it names';
  return {
    ...stage,
    steps: [...checks, ...steps],
    skip:
      stage.skip ??
      replacesNothing(command, steps, position, page) ??
      (isIdle ? { code: 'unsupported-command', message } : undefined),
    isQuiet: isAside && !steps.some((step) => !step.command?.ifNothing || isMadeBefore(step, position, page)),
  };
}

/** `kubectl replace` is refused where there is no such object, unless it is forced. Here the object is only validated. */
function replacesNothing(
  { verb, flags }: KubectlCommand,
  steps: Step[],
  position: number,
  page: PageIndex,
): Skip | undefined {
  if (verb !== 'replace' || flags.some((flag) => flag.startsWith('--force'))) return undefined;
  const absent = steps.find(
    (step) => isWrite(step.call) && !isMadeBefore(step, position, page) && !isInstalled(step, page.snapshot),
  );
  return (
    absent && {
      code: 'no-target',
      message: `it replaces ${absent.label}, which is neither installed nor made by the page`,
    }
  );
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
  if (!kind || !isPlain || isToBeHad(step, page)) return [];
  const metadata = { ...fieldsAt(call.patch, 'metadata'), name: 'patched' };
  const object = { ...call.patch, apiVersion: kind.apiVersion, kind: kind.kind, metadata };
  const action = { verb: 'show', manifest: origin.manifest } as const;
  const [own] = objectPart(action, object, kind, snapshot, { isExcerpt: true }).steps ?? [];
  return own ? [{ ...own, mode: 'dry-run', label: step.label, isSideCheck: true, skip: undefined }] : [];
}

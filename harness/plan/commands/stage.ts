// Completes a command's steps from what the page has made before it.
import { at, fieldsAt, isFields, walk } from '../../base/json.js';
import { findKind } from '../../model/kube/discovery.js';
import type { Skip } from '../../model/result/fault.js';
import type { KubectlCommand } from '../../read/reader/commands.js';
import { flagIn } from '../../read/reader/commands.js';
import { capturesUsedBy, isFollowed } from '../order/makers.js';
import type { PageIndex } from '../page-index.js';
import { exampleAt } from '../page-index.js';
import { objectPart } from '../subjects/object.js';
import type { Earlier } from '../trial.js';
import { isEdit, isInstalled, isWrite, type Stage, type Step, targetOf } from '../trial.js';
import { accusing, checkStep, filled, kindsOf, readStepsOf, unservedType } from './calls.js';
import type { Naming } from './named.js';
import { ifNameless, isMadeBefore, isToBeHad } from './named.js';
import { readStep, shownOutputFor } from './reads.js';

/** The stage at `position`, with the steps that kubectl takes for it. */
export function withCommand(position: number, trial: Earlier, page: PageIndex): Stage {
  const stage = page.stages[position] as Stage;
  const { kubectl: command, isAside, skip, directives, place } = stage.example;
  if (!command || stage.faults.length > 0 || skip?.code === 'directive') return { ...stage, isQuiet: isAside };
  const kindless = kindLeftOut(command, position, page);
  if (kindless) return { ...stage, faults: [{ rule: 'kubectl-refuses', message: kindless, place }] };
  if (isNeedless(command, stage.steps, position, page)) return { ...stage, steps: [], skip: NOT_REACHED };

  const namingOf = (step: Step): Naming | undefined =>
    isEdit(step.call)
      ? {
          step: withCaptures({ ...step, call: step.call }, command, position, trial, page),
          command,
          position,
          trial,
          page,
        }
      : undefined;
  const isRead = command.effect === 'reads';
  // A page that sends nothing is no tutorial, and its reads are only checked.
  const isTutorial =
    directives.expect.length > 0 || page.stages.some(({ example }) => isFollowed(example) && !example.isAside);
  const namings = readStepsOf(command, page.snapshot.discovery).flatMap((step) => (isRead && namingOf(step)) || []);
  const own = isRead
    ? namings.flatMap((naming) => readStep(naming, isTutorial) ?? [])
    : stage.steps.map((step) => namingOf(step)?.step ?? step);
  const steps = own
    .flatMap((step) => [withAccusation(step, namingOf(step)), ...schemaSteps(step, page)])
    .map((step): Step => (command.isDryRun ? { ...step, mode: 'dry-run' } : step));
  const isRunWhole = steps.some((step) => step.command) && (command.effect === 'sends' || !command.takesFile);
  const checks =
    (isRunWhole || command.effect === 'generates') && !command.usage
      ? []
      : [checkStep(command, page.snapshot.discovery)];
  const hasRow = isRead && command.targets.length > 0 && isTutorial;
  const isIdle = isRead ? hasRow && own.length < command.targets.length : steps.length === 0 && !isAside;
  return {
    ...stage,
    steps: [...checks, ...steps],
    skip:
      stage.skip ?? replacesNothing(command, steps, position, page) ?? (isIdle ? whyIdle(command, page) : undefined),
    output:
      own.some(({ call }) => at(call, 'keepsOutput')) && command.verb !== 'rollout status'
        ? shownOutputFor(namings)
        : undefined,
    isQuiet:
      isAside && !hasRow && !steps.some((step) => !step.command?.ifNothing || isMadeBefore(step, position, page)),
  };
}

const NOT_REACHED: Skip = {
  code: 'not-reached',
  message: 'it is in a branch, and the page has already made its object',
};

/** As in `kubectl get ns x || kubectl create ns x`. */
function isNeedless({ reach }: KubectlCommand, steps: Step[], position: number, page: PageIndex): boolean {
  const isWalked = exampleAt(position, page).directives.walkthrough !== undefined;
  const isMade = (step: Step): boolean => step.call.verb === 'create' && isMadeBefore(step, position, page);
  return isWalked && reach !== undefined && reach !== 'always' && steps.some(isMade);
}

function whyIdle({ effect, targets }: KubectlCommand, { snapshot }: PageIndex): Skip {
  if (effect !== 'reads')
    return { code: 'unsupported-command', message: 'docprobe cannot tell which objects it names' };
  const unserved = targets.find((target) => kindsOf(target, snapshot.discovery).length === 0);
  return unserved
    ? unservedType(unserved.type)
    : { code: 'no-target', message: 'what it reads is neither installed nor made by the page' };
}

/** The step with the words that stand for what the trial's earlier reads print. Nothing is supplied for such a name. */
function withCaptures(
  step: Naming['step'],
  command: KubectlCommand,
  position: number,
  trial: Earlier,
  page: PageIndex,
): Naming['step'] {
  const words = capturesUsedBy(command, position, page).map((at) =>
    filled(exampleAt(at, page).kubectl?.capturedAs ?? ''),
  );
  const takes = words.filter((word) => trial.steps.some(({ call }) => at(call, 'capturedAs') === word));
  if (takes.length === 0) return step;
  const name = takes.some((word) => step.call.name.includes(word)) ? '' : step.call.name;
  return { ...step, call: { ...step.call, name, takes } };
}

/** The step, marked as a fault should it find nothing. With no name, nothing is supplied in the object's place. */
function withAccusation(step: Step, naming: Naming | undefined): Step {
  const isNamed = naming && naming.step.call.name !== '' && !step.command?.ifNothing;
  const ifNothing = isNamed ? ifNameless(naming) : undefined;
  return naming && ifNothing ? accusing({ ...step, call: { ...naming.step.call, name: '' } }, { ifNothing }) : step;
}

/** Why kubectl refuses a command that has the name of the page's object where its kind belongs. */
function kindLeftOut(
  { targets: [target], effect, isLoose }: KubectlCommand,
  position: number,
  page: PageIndex,
): string | undefined {
  if (target?.name !== '' || isLoose || kindsOf(target, page.snapshot.discovery).length > 0) return undefined;
  // An object may be named after a kind that this cluster lacks, and that has no hyphen.
  const isName = effect === 'changes' ? target.operands.length === 1 : target.type.includes('-');
  const maker = page.journal.standing({ position }).findLast(({ step }) => targetOf(step.call)?.name === target.type);
  if (!isName || !maker || flagIn(exampleAt(position, page).kubectl as KubectlCommand, 'all') !== undefined)
    return undefined;
  return `kubectl takes \`${target.type}\` for a kind, and it is the name of ${maker.step.label} (${maker.where})`;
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
  if (!kind || !isPlain || call.takes || isToBeHad(step, page)) return [];
  const metadata = { ...fieldsAt(call.patch, 'metadata'), name: 'patched' };
  const object = { ...call.patch, apiVersion: kind.apiVersion, kind: kind.kind, metadata };
  const action = { verb: 'show', manifest: origin.manifest } as const;
  const [own] = objectPart(action, object, kind, snapshot, { isExcerpt: true }).steps ?? [];
  return own ? [{ ...own, mode: 'dry-run', label: step.label, isSideCheck: true, skip: undefined }] : [];
}

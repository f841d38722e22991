// Faults that lie between the objects of a page. Each file beside this one looks for one kind, and says what to ask.
import { at } from '../../base/json.js';
import { isKind } from '../../model/kube/objects.js';
import type { Skip } from '../../model/result/fault.js';
import type { PageIndex } from '../page-index.js';
import { referencesOf } from '../references.js';
import { isWorkloadStep, objectsOf, type Stage, type Step } from '../trial.js';
import { brokenPromises } from './access.js';
import { unboundClaims } from './claims.js';
import { missingKeys } from './data-keys.js';
import { wrongReferences } from './misnamed.js';
import { describe, isMade, objectsOn, type Suspected } from './page-objects.js';
import { emptySelectors } from './pod-selectors.js';
import { policyDenials } from './policies.js';
import { unknownPorts } from './ports.js';
import { emptyGrants } from './rbac.js';

const CHECKS = [emptySelectors, unknownPorts, missingKeys, wrongReferences, unboundClaims, emptyGrants, policyDenials];

/** What is suspected of the example at `position`. */
export function suspicionsAt(position: number, index: PageIndex): Suspected[] {
  const page = objectsOn(index);
  const ofObjects = page.madeAt(position).flatMap((from) => CHECKS.flatMap((check) => check(from, page)));
  return [...ofObjects, ...brokenPromises(position, page)];
}

/** The stage with its suspicions, whose questions the run asks once its objects have settled. */
export function withSuspicions(stage: Stage, suspicions: Suspected[] = []): Stage {
  const questions = suspicions.flatMap(({ question }) => question ?? []);
  const last = stage.steps.at(-1);
  if (!last || questions.length === 0) return { ...stage, suspicions };
  const watch = { deadlines: [], readsNodes: false, ...last.watch, questions };
  return { ...stage, suspicions, steps: stage.steps.with(-1, { ...last, watch }) };
}

/** The step, as a dry run if storing it would leave pods waiting for storage. */
export function withUsableStorage(step: Step, position: number, index: PageIndex): Step {
  // A claim would bind to it, and its nodes are the reader's.
  const isOnOwnNodes = objectsOf([step]).some(
    (each) => isKind(each, '', 'PersistentVolume') && at(each, 'spec', 'nodeAffinity'),
  );
  if (isOnOwnNodes) return { ...step, mode: 'dry-run' };
  if (step.skip || !isWorkloadStep(step)) return step;
  const page = objectsOn(index);
  const unbound = referencesOf(step, index.snapshot)
    .filter(({ kind }) => kind === 'PersistentVolumeClaim')
    .flatMap(({ kind, name, namespace }) =>
      page.inForce(page.named(kind, name, { namespaces: [namespace] }), { position }).slice(0, 1),
    )
    .filter(isMade)
    .find((claim) =>
      unboundClaims(claim, page).some(({ fault }) => !fault.severity || at(claim.object, 'spec', 'volumeName')),
    );
  if (!unbound) return step;
  const message = `it needs ${describe(unbound)}, which does not bind`;
  const skip: Skip = { code: 'prerequisite', message, needs: unbound.entry.exampleId };
  return { ...step, mode: 'dry-run', skip };
}

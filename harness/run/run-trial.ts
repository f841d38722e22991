import { type Fields, stringAt } from '../json.js';
import { namespaceOf, PODS, pathOf } from '../kube/objects.js';
import { templateOf } from '../kube/workloads.js';
import { LIMITS } from '../limits.js';
import { type Call, type Edit, isEdit, isWrite, type Step, targetOf, type Write } from '../plan/trial.js';
import { edit } from './edit.js';
import type { Followed } from './follow.js';
import type { Ledger } from './ledger.js';
import type { StageObservation, StepResult, WorkloadState } from './observation.js';
import { remove } from './remove.js';
import type { Rig } from './rig.js';
import type { Performed, Scope } from './scope.js';
import { settle } from './settle.js';
import { write } from './write.js';

/** Does the steps of each stage in turn, and waits for their pods. With `keepsProbes`, those that wait are left. */
export async function* runStages(
  stages: Step[][],
  rig: Rig,
  ledger: Ledger,
  keepsProbes = false,
): AsyncGenerator<StageObservation> {
  const followed = new Map<string, Followed>();
  for (const [stage, steps] of stages.entries()) {
    const scope = { rig, ledger, budget: { pods: LIMITS.podsPerExample } };
    const results: StepResult[] = [];
    const probes: WorkloadState[] = [];
    for (const [index, step] of steps.entries()) {
      const { call, role } = step;
      // After a refusal, pods could only wait for something that is not there.
      const isSpoilt = results.some(({ refusal, veto, isAbsent }) => refusal || veto || isAbsent);
      if (role === 'subject' && !isSpoilt && steps[index - 1]?.role !== 'subject' && followed.size > 0 && stage === 0) {
        await settle([...followed.values()], rig);
      }
      if (call.verb === 'probe') {
        const { workloads = [], ...result } =
          isSpoilt || step.mode !== 'follow' ? {} : await probe(call.pods, scope, keepsProbes);
        probes.push(...workloads.map((workload) => ({ ...workload, stage, step: index })));
        results.push(result);
        continue;
      }
      const isDry = step.mode === 'dry-run' || (isSpoilt && isWrite(call) && templateOf(call.object) !== undefined);
      const { stored, ...result } = await perform(call, isDry, scope);
      // What stands in for a sketch's placeholders is not the page's to answer for.
      results.push(isDry && step.skip ? { ...result, veto: undefined } : result);
      if (
        stored &&
        step.mode === 'follow' &&
        templateOf(stored.object) &&
        (!isEdit(call) || followed.has(stored.path))
      ) {
        followed.set(stored.path, { ...stored, stage, step: index });
      }
      if (call.verb === 'remove' && !isDry && !result.isGuarded)
        followed.delete(pathOf(call.resource, call.namespace, call.name));
    }
    const hasTainted = steps.some(({ call, role }) => role === 'subject' && call.verb === 'taint');
    yield { steps: results, workloads: [...(await settle([...followed.values()], rig, hasTainted)), ...probes] };
  }
}

async function perform(call: Exclude<Call, { verb: 'probe' }>, dryRun: boolean, scope: Scope): Promise<Performed> {
  if (isWrite(call) || isEdit(call)) {
    await scope.rig.cluster.requireCrd?.(crdNameOf(call));
    if (call.namespace) await scope.rig.namespaces.ensure(call.namespace);
    return isWrite(call) ? write(call, dryRun, scope) : edit(call, dryRun, scope);
  }
  const program = scope.rig.cluster.schedulerProgram;
  if (!program) return { isAbsent: true };
  const complaint = await program.load(call.config);
  if (complaint !== undefined) return { refusal: { code: 400, message: complaint, causes: [] } };
  if (call.verb === 'serve') {
    scope.ledger.stops.push(await program.serve(call.config));
    await scope.rig.fence.pass(stringAt(JSON.parse(call.config), 'profiles', 0, 'schedulerName') ?? '');
  }
  return {};
}

/** The name that the CRD behind a call would have, or of the CRD that the call is about. */
function crdNameOf(call: Write | Edit): string {
  const { group = '', kind, name = '' } = targetOf(call) ?? {};
  return kind === 'CustomResourceDefinition' ? name : `${call.resource.plural}.${group}`;
}

async function probe(
  pods: Fields[],
  scope: Scope,
  keeps: boolean,
): Promise<StepResult & { workloads?: WorkloadState[] }> {
  const sent: Performed[] = [];
  for (const object of pods)
    sent.push(await perform({ verb: 'create', resource: PODS, namespace: namespaceOf(object), object }, false, scope));
  const stored = sent.flatMap((each) => each.stored ?? []);
  const refusal = sent.find((each) => each.refusal)?.refusal;
  const workloads = refusal
    ? []
    : await settle(
        stored.map((each) => ({ ...each, stage: 0, step: 0 })),
        scope.rig,
      );
  const isWaiting = workloads.some((workload) => workload.pods.some(({ phase }) => phase === 'waiting'));
  if (!(keeps && isWaiting)) {
    await Promise.all(stored.map(({ path }) => remove(scope.rig.api, path)));
    for (const { path } of stored) scope.ledger.entries.delete(path);
  }
  return { refusal, workloads };
}

// Takes the steps of one trial on a cluster.

import { type ObjectState, POD_OBSERVER, type Stored } from '../addons/observer.js';
import { at, type Fields, stringAt } from '../base/json.js';
import { findKind } from '../model/kube/discovery.js';
import { apiVersionOf, kindOf, NODES, namespaceOf, PODS, pathOf } from '../model/kube/objects.js';
import { LIMITS } from '../model/source/limits.js';
import {
  type Call,
  type Edit,
  isEdit,
  isWorkloadStep,
  isWrite,
  type Step,
  targetOf,
  type Write,
} from '../plan/trial.js';
import { askAll } from './ask/ask.js';
import type { Cleaner } from './cleaner.js';
import type { Connection } from './connection.js';
import { checkCommand, runCommand, sendByKubectl } from './gateway/kubectl.js';
import type { Observed, StageObservation, StepPosition, StepResult } from './observation.js';
import { ABSENT, DONE, refused } from './observation.js';
import { untilDeadlines } from './observe/deadlines.js';
import { observerOf, settle } from './observe/settle.js';
import type { ReadContext } from './read.js';
import { runRead, withCaptured } from './read.js';
import { removeNodes } from './room.js';
import type { Sent, StageContext } from './send/stage-context.js';
import { write } from './send/write.js';

interface StageRun extends StageContext, Pick<ReadContext, 'captured'> {
  /** The objects whose state is read after each stage, by path. They carry over to the trial's next stage. */
  observed: Map<string, Stored & StepPosition>;
  /** Whether a probe that waits is left in the cluster, for a person to look at. */
  keepsProbes: boolean;
}

/** Yields what each stage showed, once its objects have settled. */
export async function* runStages(
  stages: Step[][],
  connection: Connection,
  cleaner: Cleaner,
  keepsProbes = false,
): AsyncGenerator<StageObservation> {
  const observed: StageRun['observed'] = new Map();
  const [namespaces, captured] = [new Set<string>(), new Map<string, string>()];
  for (const [stage, steps] of stages.entries()) {
    yield await runStage(steps, stage, {
      connection,
      cleaner,
      budget: { pods: LIMITS.podsPerExample },
      namespaces,
      captured,
      observed,
      keepsProbes,
    });
  }
}

async function runStage(steps: Step[], stage: number, run: StageRun): Promise<StageObservation> {
  const results: StepResult[] = [];
  const probes: Observed[] = [];
  for (const [index, step] of steps.entries()) {
    const position = { stage, step: index };
    // After a refusal, pods could only wait for something that is not there.
    const isSpoilt = results.some(({ is }) => is !== 'done');
    // A reader's prerequisites are running by the time that they come to the example.
    const opensSubject = step.role === 'subject' && steps[index - 1]?.role !== 'subject' && index > 0;
    if (opensSubject && !isSpoilt) await settleAll([...run.observed.values()], run);

    if (step.call.verb !== 'probe') {
      results.push(await runStep(step, step.call, position, isSpoilt, run));
    } else if (
      isSpoilt ||
      step.mode !== 'observe' ||
      (step.call.isAdvisory &&
        !step.call.isAlways &&
        probes.some((each) => each.phase !== 'ready' && !at(steps[each.step], 'call', 'isAdvisory')))
    ) {
      results.push(DONE);
    } else {
      const { result, states } = await runProbe(step.call.objects, position, run);
      probes.push(...states);
      results.push(result);
    }
  }
  const hasTainted = steps.some(({ call, role }) => role === 'subject' && call.verb === 'taint');
  const { deadlines = [], readsNodes, questions } = steps.at(-1)?.watch ?? {};
  const read = (): Promise<Observed[]> => settleAll([...run.observed.values()], run, hasTainted);
  const objects = await untilDeadlines(deadlines, stage, read, run.connection);
  const nodes = readsNodes ? await run.connection.api.list(pathOf(NODES)) : undefined;
  const nodeLabels = nodes && Object.fromEntries(nodes.map(({ metadata }) => [metadata.name, metadata.labels ?? {}]));
  const answers = questions && (await askAll(questions, run.connection));
  return {
    steps: results,
    objects: [...objects, ...probes],
    nodeLabels,
    answers,
    realNode: run.connection.cluster.capabilities.realNode?.name,
  };
}

async function settleAll(
  objects: (Stored & StepPosition)[],
  { connection }: StageRun,
  mayEvict = false,
): Promise<Observed[]> {
  const states = await settle(objects, connection, mayEvict);
  return objects.map(({ stage, step }, index) => ({ ...(states[index] as ObjectState), stage, step }));
}

async function runStep(
  step: Step,
  call: Exclude<Call, { verb: 'probe' }>,
  position: StepPosition,
  isSpoilt: boolean,
  run: StageRun,
): Promise<StepResult> {
  const { connection, observed } = run;
  const dryRun = step.mode === 'dry-run' || (isSpoilt && isWorkloadStep(step));
  if (call.verb === 'check') return checkCommand(call.kubectl, connection);
  const sent = 'config' in call ? await sendConfig(call, run) : await send(asRoleNeeds(call, step), dryRun, run);
  const { stored, removed = [], ...result } = sent;
  if (stored && step.replaces) await removeNodes(step.replaces, connection.api, run.cleaner);
  for (const path of removed) observed.delete(path);
  const observer = stored && step.mode === 'observe' && observerOf(stored.object, connection);
  // The pods of a workload that was there before are not the example's.
  const isTheTrials = stored && (!isEdit(call) || observed.has(stored.path) || !run.cleaner.get(stored.path)?.before);
  if (observer && (isTheTrials || observer.name !== POD_OBSERVER))
    observed.set(stored.path, { ...stored, ...position });
  // Our values for an example's placeholders may be what a preflight check objects to.
  return dryRun && step.skip && result.is === 'harmful' ? DONE : result;
}

/** Another example's step has only to leave its object as that example did. Its command is judged there. */
function asRoleNeeds(call: Write | Edit, { role, command }: Step): Write | Edit {
  if (role === 'subject') return call;
  if (isWrite(call)) return { ...call, kubectl: undefined };
  const isSetter = ['label', 'annotate', 'taint'].includes(command?.verb ?? '');
  return isSetter
    ? { ...call, kubectl: { ...call.kubectl, args: call.kubectl.args.toSpliced(1, 0, '--overwrite') } }
    : call;
}

async function send(call: Write | Edit, dryRun: boolean, context: StageRun): Promise<Sent> {
  const { cluster, namespaces } = context.connection;
  const { group = '', kind, name = '' } = targetOf(call) ?? {};
  await cluster.requireCrd?.(kind === 'CustomResourceDefinition' ? name : `${call.resource.plural}.${group}`);
  if (call.namespace) await namespaces.ensure(call.namespace);
  if (!isWrite(call)) return runEdit(call, dryRun, context);
  const isSecondApply =
    !dryRun && call.verb === 'apply' && context.cleaner.get(pathOf(call.resource, call.namespace, name));
  return call.kubectl || isSecondApply ? sendByKubectl(call, dryRun, context) : write(call, dryRun, context);
}

async function runEdit(planned: Edit, dryRun: boolean, run: StageRun): Promise<Sent> {
  const call = withCaptured(planned, run.captured);
  if (!call) return ABSENT;
  const settled = (): Promise<Observed[]> => settleAll([...run.observed.values()], run);
  if (call.verb === 'read') return runRead(call, { ...run, settled });
  const sent = await runCommand(call.kubectl, dryRun, run);
  return sent.is === 'done' ? { ...sent, stdout: undefined } : sent;
}

async function sendConfig(
  { verb, config }: Extract<Call, { config: string }>,
  { connection, cleaner }: StageContext,
): Promise<Sent> {
  const { processes, schedulerProgram: program } = connection.cluster;
  const loader = connection.addons.running.map((each) => each.configLoader?.(JSON.parse(config))).find(Boolean);
  const loading = loader ? processes && loader(processes) : program?.load(config);
  if (!loading) return ABSENT;
  const complaint = await loading;
  if (complaint !== undefined) return refused({ code: 400, message: complaint, causes: [] });
  if (verb === 'serve' && program) {
    cleaner.addProgram(await program.serve(config));
    await connection.barrier.pass(stringAt(JSON.parse(config), 'profiles', 0, 'schedulerName') ?? '');
  }
  return DONE;
}

/** Creates a probe's objects together, waits for them, and deletes them to make room for what comes next. */
async function runProbe(
  objects: Fields[],
  position: StepPosition,
  run: StageRun,
): Promise<{ result: StepResult; states: Observed[] }> {
  const sent: Sent[] = [];
  for (const object of objects) {
    const resource = findKind(run.connection.discovery, apiVersionOf(object), kindOf(object)) ?? PODS;
    sent.push(await send({ verb: 'create', resource, namespace: namespaceOf(object), object }, false, run));
  }
  const stored = sent.flatMap((each) => each.stored ?? []);
  const refusal = sent.find(({ is }) => is === 'refused');
  const observable = refusal ? [] : stored.filter(({ object }) => observerOf(object, run.connection));
  const states = await settleAll(
    observable.map((each) => ({ ...each, ...position })),
    run,
  );
  const isKept = run.keepsProbes && states.some(({ phase }) => phase === 'blocked');
  if (!isKept) await Promise.all(stored.map((each) => run.cleaner.delete(each)));
  return { result: refusal ?? DONE, states };
}

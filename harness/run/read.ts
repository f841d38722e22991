// Runs a command that only reads, once the cluster has caught up with the steps before it.

import { numberAt } from '../base/json.js';
import { NotYet, scaled } from '../base/wait.js';
import type { Api } from '../model/kube/api.js';
import { LIMITS } from '../model/source/limits.js';
import type { Edit, ReadOptions } from '../plan/trial.js';
import { runCommand } from './gateway/kubectl.js';
import type { Observed } from './observation.js';
import { doneOf } from './observation.js';
import { untilDeadlines } from './observe/deadlines.js';
import type { Sent, StageContext } from './send/stage-context.js';

/** How long a controller may take to write a status. Only a read that finds something amiss waits this long. */
const LAG_MS = 2000;
const JOB_MS = 60_000;
const OUTPUT_CHARACTERS = 64_000;
/** A name, a number or an address, which kubectl can take for nothing else. */
const PLAIN_WORD = /^[A-Za-z\d][\w./:-]*$/;

export interface ReadContext extends StageContext {
  /** What the trial's reads have printed, by the word that stands for each. */
  captured: Map<string, string>;
  /** The trial's objects, once they have settled. */
  settled(): Promise<Observed[]>;
}

export async function runRead(call: Edit & ReadOptions, context: ReadContext): Promise<Sent> {
  const { connection, captured, settled } = context;
  const { keepsOutput, capturedAs, ends = [], mayLag } = call;
  const deadlines = ends.map((of) => ({ phase: 'completed' as const, of, ms: scaled(JOB_MS) }));
  const objects = await untilDeadlines(deadlines, 0, settled, connection);
  await Promise.all(objects.map((each) => patiently(connection.api, () => hasCaughtUp(each, connection.api), Boolean)));

  const isFinal = (sent: Sent): boolean => !mayLag || (sent.is !== 'complaint' && doneOf(sent).stdout !== '');
  const sent = await patiently(connection.api, () => runCommand(call.kubectl, false, context), isFinal);
  if (sent.is !== 'done') return sent;
  if (capturedAs) captured.set(capturedAs, sent.stdout ?? '');
  return { ...sent, stdout: keepsOutput ? sent.stdout?.slice(0, OUTPUT_CHARACTERS) : undefined };
}

/** The last result of `work`, which is repeated for a while until one is final. */
async function patiently<T>(api: Api, work: () => Promise<T>, isFinal: (result: T) => boolean): Promise<T> {
  const end = performance.now() + scaled(LAG_MS);
  const [result] = await api.until('a status to be written', async (): Promise<[T] | NotYet> => {
    const last = await work();
    return isFinal(last) || performance.now() > end ? [last] : new NotYet('it is not');
  });
  return result;
}

/** Whether a workload's status counts the pods that are seen to run. */
async function hasCaughtUp({ object, phase, pods }: Observed, api: Api): Promise<boolean> {
  const { apiVersion, kind = '', metadata } = object;
  if (phase !== 'ready' || apiVersion !== 'apps/v1') return true;
  const now = await api.get(`/apis/apps/v1/namespaces/${metadata.namespace}/${kind.toLowerCase()}s/${metadata.name}`);
  const running = pods.filter((each) => each.phase === 'running').length;
  const count = (...fields: string[]): number =>
    Math.max(...fields.map((field) => numberAt(now, 'status', field) ?? 0));
  return !now || (count('readyReplicas', 'numberReady') === running && count('replicas') <= running);
}

/** The call with what earlier reads printed in place of the words for it. Undefined if one printed no plain words. */
export function withCaptured(call: Edit, captured: Map<string, string>): Edit | undefined {
  let { args } = call.kubectl;
  for (const word of call.takes ?? []) {
    const values = captured.get(word)?.trim().split(/\s+/) ?? [''];
    if (values.length > LIMITS.objectsPerExample || !values.every((value) => PLAIN_WORD.test(value))) return undefined;
    args = args.flatMap((arg) => (arg === word ? values : arg.replaceAll(word, values.join(' '))));
  }
  return { ...call, kubectl: { ...call.kubectl, args } };
}

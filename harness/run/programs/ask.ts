// Runs what render/ asks of kubectl and helm. None of it touches an object.
import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { stringAt } from '../../base/json.js';
import { isClusterFailure } from '../../cluster/programs/program-error.js';
import { type Discovery, findType, type Kind } from '../../model/kube/discovery.js';
import type { Ask, Invocation, Output } from '../../model/source/invocation.js';
import { runUntilFirstObject } from '../gateway/kubectl.js';
import type { Session } from '../session.js';
import { runInSandbox } from './sandbox.js';

/** Equal for invocations with the same arguments and files. */
export function invocationKey({ program, args, files }: Invocation): string {
  const hash = createHash('sha256').update(JSON.stringify([program, args, Object.keys(files)]));
  for (const content of Object.values(files)) hash.update(`${content.length}:`).update(content);
  return hash.digest('hex');
}

/** Equal invocations are run once. As a trial does, one whose cluster breaks gets a second try on a new one. */
export function askerOf(session: Session): Ask {
  const known = new Map<string, Promise<Output>>();
  const inTurn = pLimit(availableParallelism());
  let discards = 0;
  const runTwice = async (invocation: Invocation, isLastTry = false): Promise<Output> => {
    const before = discards;
    try {
      return await run(invocation, session);
    } catch (error) {
      if (!isClusterFailure(error)) throw error;
      // Another invocation has replaced the cluster meanwhile, so this try does not count.
      if (discards !== before) return runTwice(invocation, isLastTry);
      if (isLastTry) throw error;
      discards++;
      await session.discard();
      return runTwice(invocation, true);
    }
  };
  return (invocation) => {
    const key = `${session.fixtures.key} ${invocationKey(invocation)}`;
    const output = known.get(key) ?? inTurn(runTwice, invocation);
    known.set(key, output);
    output.catch(() => known.delete(key));
    return output;
  };
}

async function run(invocation: Invocation, session: Session): Promise<Output> {
  const { connection, installed } = await session.ready();
  if (!invocation.isOffline) {
    const serves = customKindsIn(invocation, installed.snapshot.discovery);
    return runUntilFirstObject({ ...invocation, serves }, connection);
  }
  const { cluster, api } = connection;
  const { signal } = session.task;
  const version =
    invocation.args[0] === 'template' ? [`--kube-version=${stringAt(await api.get('/version'), 'gitVersion')}`] : [];
  const output = await runInSandbox({ ...invocation, args: [...invocation.args, ...version] }, { cluster, signal });
  signal.throwIfAborted();
  return output;
}

/** `create role` and `create clusterrole` look up each `--resource`. */
function customKindsIn({ args }: Invocation, discovery: Discovery): Kind[] {
  const types = args.flatMap((arg) => /^--resource=(.*)/.exec(arg)?.[1]?.split(',') ?? []);
  const kinds = types.flatMap((type) => findType(discovery, type.replace(/\/.*/, '')) ?? []);
  return [...new Set(kinds)].filter(({ crd }) => crd);
}

// Runs the real kubectl behind the gateway.

import { EnvironmentError } from '../../base/errors.js';
import { KUBECTL } from '../../model/kube/client-messages.js';
import { nameOf, pathOf } from '../../model/kube/objects.js';
import type { Output } from '../../model/source/invocation.js';
import type { KubectlRun, Write } from '../../plan/trial.js';
import type { Connection } from '../connection.js';
import { DONE, type StepResult } from '../observation.js';
import { runInSandbox } from '../programs/sandbox.js';
import type { Sent, StageContext } from '../send/stage-context.js';
import { answerDiscovery, resourcesFor } from './discovery.js';
import { Forwarder } from './forwarder.js';
import { type Answer, type Asked, NOT_FOUND, withGateway } from './server.js';

/** `forward` answers the requests about objects. Where it gives no answer, kubectl is ended, and has not failed. */
async function runKubectl(
  run: KubectlRun,
  connection: Connection,
  forward: (asked: Asked) => Promise<Answer | undefined>,
): Promise<Output> {
  const { api, cluster } = connection;
  const end = new AbortController();
  const errors: unknown[] = [];
  const answer = async (asked: Asked): Promise<Answer> => {
    try {
      const given = end.signal.aborted
        ? undefined
        : ((await answerDiscovery(asked, run.serves, connection)) ?? (await forward(asked)));
      if (given) return given;
    } catch (error) {
      errors.push(error);
    }
    end.abort();
    return NOT_FOUND;
  };
  api.debug?.(`kubectl ${run.args.join(' ')}`);
  const signal = AbortSignal.any([api.signal, end.signal]);
  const output = await withGateway(answer, (server) => runInSandbox(run, { cluster, signal, server }));
  api.signal.throwIfAborted();
  if (errors.length > 0) throw errors[0];
  if (KUBECTL.noServer.pattern.test(output.complaint ?? ''))
    throw new EnvironmentError('API_UNREACHABLE', `kubectl had no answer: ${output.complaint}`);
  return output;
}

/** By the time that kubectl first asks for an object, it has checked its flags and arguments. */
export const runUntilFirstObject = (run: KubectlRun, connection: Connection): Promise<Output> =>
  runKubectl(run, connection, async () => undefined);

export async function checkCommand(run: KubectlRun, connection: Connection): Promise<StepResult> {
  let hasAsked = false;
  const { complaint, isOverCap } = await runKubectl(run, connection, async ({ query }) => {
    hasAsked = true;
    // `get` alone reads its --output only once it has had an answer.
    return run.args[0] === 'get' && !query.has('watch') ? NOT_FOUND : undefined;
  });
  const isOfUsage = complaint !== undefined && (!hasAsked || KUBECTL.badOutput.pattern.test(complaint));
  if (isOverCap) return { is: 'over-cap' };
  return isOfUsage ? { is: 'complaint', message: complaint, isOfUsage } : DONE;
}

/** Runs a command on the cluster. Each write passes the guards, and is tracked for clean-up. The path `hidden` seems empty. */
export async function runCommand(
  run: KubectlRun,
  dryRun: boolean,
  context: StageContext,
  hidden?: string,
): Promise<Sent> {
  const forwarder = new Forwarder(resourcesFor(context.connection, run.serves), dryRun, context, hidden);
  return forwarder.resultWith(await runKubectl(run, context.connection, (asked) => forwarder.forward(asked)));
}

/** Has kubectl send one object, with the page's arguments or else by a plain `apply`. */
export function sendByKubectl(call: Write, dryRun: boolean, context: StageContext): Promise<Sent> {
  const { resource, object, text, namespace, kubectl: [verb = '', ...rest] = ['apply'] } = call;
  // With no OpenAPI schemas to go by, `apply` makes its patch from the types that are built into kubectl.
  const own = ['--filename=manifest', ...(verb === 'apply' ? ['--openapi-patch=false'] : [])];
  const isBuiltIn = resourcesFor(context.connection, []).some(({ apiVersion }) => apiVersion === resource.apiVersion);
  const run: KubectlRun = {
    program: 'kubectl',
    args: [verb, ...own, ...rest],
    files: { manifest: call.kubectl && text ? text : JSON.stringify(object) },
    serves: isBuiltIn ? [] : [resource],
  };
  const hidden =
    resource.kind === 'Namespace' && !context.namespaces.has(nameOf(object))
      ? pathOf(resource, namespace, nameOf(object))
      : undefined;
  return runCommand(run, dryRun, context, hidden);
}

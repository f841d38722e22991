// Creates or applies an object, within the guard.
import { type Fields, fieldsAt } from '../../base/json.js';
import { PAUSED_MANAGER } from '../../cluster/names.js';
import { MERGE_PATCH, type Reply } from '../../model/kube/api.js';
import { deleteNow } from '../../model/kube/delete.js';
import { NAMESPACES, nameOf, PODS, pathOf } from '../../model/kube/objects.js';
import type { Write } from '../../plan/trial.js';
import { awaitAdmission } from '../admission.js';
import { DONE, type Done, refused } from '../observation.js';
import { edit } from './edit.js';
import { guardByName, guardByReference, guardExisting } from './guard.js';
import { sanitize } from './sanitize.js';
import { dryRunOnly, isPausing, query, runPreflight, type Sent, type StageContext, track } from './stage-context.js';
import { runStaticPod } from './static-pod.js';

export async function write(call: Write, dryRun: boolean, context: StageContext): Promise<Sent> {
  const { resource, namespace, object } = call;
  const why = guardByName(resource, namespace, nameOf(object), context.connection);
  if (why) return validate(call, dryRunOnly(why), context);
  if (resource.kind === NAMESPACES.kind) return dryRun ? validate(call, DONE, context) : writeNamespace(call, context);
  return create(call, dryRun, context);
}

async function create(call: Write, dryRun: boolean, context: StageContext): Promise<Sent> {
  const { resource, namespace, object } = call;
  const { connection, cleaner } = context;
  // The server may read the page's text differently from us, so what is judged is its own preview.
  const isPlainPod = resource.kind === PODS.kind && !isPausing(connection);
  const preview = isPlainPod && !dryRun ? undefined : await post(call, true, context);
  if (preview?.statusError && !alreadyExists(preview)) return refused(preview.statusError);
  const seen = preview?.object ?? object;
  const why = guardByName(resource, namespace, nameOf(seen), connection) ?? guardByReference(seen, connection);
  if (why) return dryRunOnly(why);
  const preflight = await runPreflight(seen, connection);
  if (preflight || dryRun) return preflight ?? { ...DONE, warnings: preview?.warnings };

  if (call.isStatic && isPlainPod && connection.nodes.isReal) return runStaticPod(call, context);

  const sanitized = { ...DONE, ...(isPlainPod ? {} : sanitize(call, seen, context)) };
  if (sanitized.isGuarded) return sanitized;
  const reply = preview?.statusError ? preview : await post(call, false, context, sanitized.sent);
  if (alreadyExists(reply) && nameOf(object) && !cleaner.get(pathOf(resource, namespace, nameOf(object)))) {
    return replaceInstalled(call, context);
  }
  if (reply.statusError) return refused(reply.statusError);
  if (resource.kind === 'Binding') return bound(call, context);
  const path = pathOf(resource, namespace, reply.object.metadata.name);
  const { warnings } = preview ?? reply;
  const applied = call.verb === 'apply' ? object : undefined;
  return track({ resource, path, applied }, reply.object, context, { ...sanitized, warnings });
}

/** Sends the page's own text where it can, and `body` in its place if there is one. */
function post(
  { resource, namespace, object, text }: Write,
  dryRun: boolean,
  context: StageContext,
  body?: Fields,
): Promise<Reply> {
  const content = body || !text ? { body: body ?? object } : { body: text, contentType: 'application/yaml' };
  const isPaused = body && resource.kind === PODS.kind && isPausing(context.connection);
  return context.connection.api.send({
    method: 'POST',
    path: pathOf(resource, namespace) + query(dryRun, context) + (isPaused ? `&fieldManager=${PAUSED_MANAGER}` : ''),
    ...content,
  });
}

const alreadyExists = ({ statusError }: Reply): boolean => statusError?.reason === 'AlreadyExists';

/** A dry run, which gives `result` if the object is valid. */
async function validate(call: Write, result: Done, context: StageContext): Promise<Sent> {
  const reply = await post(call, true, context);
  return reply.statusError && !alreadyExists(reply)
    ? refused(reply.statusError)
    : { ...result, warnings: reply.warnings };
}

/** A page that declares an installed object is tried as it is written, in that object's place. */
async function replaceInstalled(call: Write, context: StageContext): Promise<Sent> {
  const { resource, namespace, object } = call;
  const { connection, cleaner } = context;
  const why = guardExisting(resource, nameOf(object), true);
  if (why) return dryRunOnly(why);
  const path = pathOf(resource, namespace, nameOf(object));
  cleaner.add({ resource, path, before: await connection.api.get(path) });
  await deleteNow(connection.api, path);
  await awaitAdmission(connection, resource, path, undefined);
  return create(call, false, context);
}

/** A Binding is not stored. What there is to observe is its pod. */
async function bound({ namespace, object }: Write, { connection }: StageContext): Promise<Sent> {
  const path = pathOf(PODS, namespace, nameOf(object));
  const pod = await connection.api.get(path);
  return pod ? { ...DONE, stored: { object: pod, path } } : DONE;
}

/** Namespaces are kept between trials, so a page's own is a bare one with its labels put on. */
async function writeNamespace(call: Write, context: StageContext): Promise<Sent> {
  const { labels, annotations } = fieldsAt(call.object, 'metadata');
  const name = nameOf(call.object);
  const tried = await validate(call, DONE, context);
  if (tried.is === 'refused' || !name) return tried;
  const again = call.verb === 'create' && context.namespaces.has(name) && (await post(call, true, context)).statusError;
  if (again) return refused(again);
  context.namespaces.add(name);
  const statusError = await context.connection.namespaces.ensure(name);
  if (statusError || !(labels || annotations)) return statusError ? refused(statusError) : DONE;
  const patch = { metadata: { labels: labels ?? undefined, annotations: annotations ?? undefined } };
  const request = { method: 'PATCH', body: patch, contentType: MERGE_PATCH } as const;
  return edit({ ...request, resource: call.resource, namespace: '', name }, false, context);
}

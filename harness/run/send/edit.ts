// Patches, replaces or deletes an object, within the guard.

import { podTotalOf } from '../../addons/operator-workloads.js';
import { type Fields, listAt, numberAt, withValue } from '../../base/json.js';
import { APPLY_PATCH, type Api, type Reply, type Request } from '../../model/kube/api.js';
import { deleteNow } from '../../model/kube/delete.js';
import { type APIResource, nameOf, namespaceOf, PODS, pathOf } from '../../model/kube/objects.js';
import type { Pod } from '../../model/kube/types.js';
import { podCountOf, templateOf } from '../../model/kube/workloads.js';
import { LIMITS } from '../../model/source/limits.js';
import { awaitAdmission } from '../admission.js';
import { ABSENT, DONE, refused } from '../observation.js';
import { guardByContent, guardByName, guardByReference, guardExisting, guardOwners, mostPodsOf } from './guard.js';
import { dryRunOnly, isPausing, query, runPreflight, type Sent, type StageContext, track } from './stage-context.js';

/** A request that changes or deletes one object. */
export interface Change extends Omit<Request, 'path'> {
  resource: APIResource;
  namespace: string;
  name: string;
  subresource?: string;
}

/** docprobe made the objects that a reader would have made with kubectl, so a conflict between the two is not theirs. */
const AS_ONLY_MANAGER = '&fieldManager=kubectl&force=true';

/** A webhook in environments/ tells a page's updates from a controller's by this. */
const AS_NAMED_MANAGER = '&fieldManager=docprobe';

/** A dry run first shows what the change would make of the object. */
export async function edit(call: Change, dryRun: boolean, context: StageContext): Promise<Sent> {
  const { resource, namespace, name, subresource, method, body, contentType } = call;
  const { connection, cleaner, budget } = context;
  const { api } = connection;
  const path = pathOf(resource, namespace, name);
  const current = name ? await api.get(path) : undefined;
  if (!current) return ABSENT;
  for (const each of subresource === 'resize' ? connection.addons.running : [])
    await each.beforeResize?.(current as Pod, api, connection.cluster);
  // The server ignores a dry run in the query of a DELETE that has a body, so none is ever sent with one.
  const request = method === 'DELETE' ? { method } : { method, body, contentType };
  const target = subresource ? `${path}/${subresource}` : path;
  const manager = contentType === APPLY_PATCH ? AS_ONLY_MANAGER : AS_NAMED_MANAGER;
  const send = (isDry: boolean): Promise<Reply> =>
    api.send({ ...request, path: target + query(isDry, context) + manager });
  const { object, statusError, warnings } = await send(true);
  if (statusError) return refused(statusError);
  // The deletion is only a dry run, but to the reader the name is free again.
  if (method === 'DELETE' && resource.kind === 'Namespace') context.namespaces.delete(name);
  const preview =
    subresource === 'scale'
      ? withValue(current, ['spec', 'replicas'], numberAt(object, 'spec', 'replicas') ?? 0)
      : object;

  const isDeletion = method === 'DELETE';
  const isWorkload = templateOf(current) !== undefined && !isDeletion;
  // A pod's controller would replace it, which would read as an eviction.
  const isDerived = !(isDeletion && resource.kind === PODS.kind) && (await cleaner.isDerived(current));
  const why =
    guardEdit(call, path, preview, isDerived, context) ??
    (isWorkload ? await guardScaling(current, preview, context) : undefined);
  if (why) return { ...dryRunOnly(why), warnings };
  if (dryRun) return { ...DONE, warnings };
  const preflight = isDeletion ? undefined : await runPreflight(preview, connection);
  if (preflight) return preflight;

  if (isWorkload) budget.pods -= growthOf(current, preview);
  const operated = isDeletion ? undefined : connection.addons.workloadKindOf(resource);
  if (operated) budget.pods -= podTotalOf(preview, operated);
  cleaner.add({ resource, path, before: isDerived ? undefined : current });
  if (isDeletion) {
    await deleteNow(api, path);
    await awaitAdmission(connection, resource, path, undefined);
    return { ...DONE, removed: [path] };
  }
  const reply = await send(false);
  if (reply.statusError) return refused(reply.statusError);
  // A subresource answers with an object of its own.
  const edited = subresource ? ((await api.get(path)) ?? current) : reply.object;
  return track({ resource, path }, edited, context, { ...DONE, warnings });
}

function guardEdit(
  { method, resource, namespace, name, subresource }: Change,
  path: string,
  preview: Fields,
  isDerived: boolean,
  { connection, cleaner, budget }: StageContext,
): string | undefined {
  const isDeletion = method === 'DELETE';
  const tracked = cleaner.get(path);
  const wasInstalled = !isDerived && (!tracked || tracked.before !== undefined);
  const operated = isDeletion ? undefined : connection.addons.workloadKindOf(resource);
  const reasons = [
    guardByName(resource, namespace, name, connection),
    connection.addons.running.some((each) => each.sanitize?.({ ...resource }))
      ? "it could change the cluster's own parts"
      : undefined,
    connection.addons.running.some((each) => each.sanitize?.(preview)) && !isDeletion
      ? 'it could not then run here'
      : undefined,
    ...(wasInstalled ? [guardExisting(resource, name, isDeletion), guardOwners(preview)] : []),
    operated && subresource === 'status' ? 'its status may tell its operator where to connect' : undefined,
    operated && (isPausing(connection) || podTotalOf(preview, operated) > budget.pods)
      ? 'its operator could pass the cap on pods'
      : undefined,
    ...(isDeletion ? [] : [guardByContent(resource, preview), guardByReference(preview, connection)]),
  ];
  return reasons.find(Boolean);
}

const growthOf = (current: Fields, preview: Fields): number => Math.max(0, mostPodsOf(preview) - podCountOf(current));

/** Why a workload must not be changed into `preview`. */
async function guardScaling(
  current: Fields,
  preview: Fields,
  { connection, budget }: StageContext,
): Promise<string | undefined> {
  if (isPausing(connection)) return 'it could start an image';
  const [pods, growth] = [mostPodsOf(preview), growthOf(current, preview)];
  if (pods > LIMITS.podsPerExample || growth > Math.max(budget.pods, 0)) return 'it would pass the cap on pods';
  return growth > 0 && (await lacksClaims(current, pods, connection.api))
    ? 'its new pods would have no storage'
    : undefined;
}

/** Whether a StatefulSet of this many pods would make PersistentVolumeClaims. No volume awaits those, and they outlive it. */
async function lacksClaims(workload: Fields, pods: number, api: Api): Promise<boolean> {
  const last = (numberAt(workload, 'spec', 'ordinals', 'start') ?? 0) + pods - 1;
  const claims = `/api/v1/namespaces/${namespaceOf(workload)}/persistentvolumeclaims`;
  const found = listAt(workload, 'spec', 'volumeClaimTemplates').map((template) =>
    api.get(`${claims}/${encodeURIComponent(`${nameOf(template)}-${nameOf(workload)}-${last}`)}`),
  );
  return (await Promise.all(found)).includes(undefined);
}

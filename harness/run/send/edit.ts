// Patches, taints or deletes an object, within the guard.
import { at, type Fields, listAt, numberAt, stringAt } from '../../data/json.js';
import { type Api, MERGE_PATCH, type Request } from '../../kube/api.js';
import { deleteNow } from '../../kube/delete.js';
import { nameOf, namespaceOf, pathOf } from '../../kube/objects.js';
import { podCountOf, templateOf } from '../../kube/workloads.js';
import type { Edit } from '../../plan/trial.js';
import { LIMITS } from '../../source/limits.js';
import { awaitAdmission } from '../admission.js';
import { guardByContent, guardByName, guardByReference, guardExisting, guardOwners, mostPodsOf } from './guard.js';
import { dryRunOnly, query, runPreflight, type Sent, type StageContext, track } from './stage-context.js';

const PATCH_TYPES: Record<string, string> = {
  merge: MERGE_PATCH,
  json: 'application/json-patch+json',
  strategic: 'application/strategic-merge-patch+json',
};

/** A dry run first shows what the change would make of the object. */
export async function edit(call: Edit, dryRun: boolean, context: StageContext): Promise<Sent> {
  const { resource, namespace, name } = call;
  const { connection, cleaner, budget } = context;
  const { api } = connection;
  const path = pathOf(resource, namespace, name);
  const current = name ? await api.get(path) : undefined;
  if (!current) return { isAbsent: true };
  const request = requestOf(call, path, current);
  // The server would pass this on to an address of the page's choosing, dry run or not.
  if (request.path === `${path}/proxy`) return { isAbsent: true, note: 'was not sent, since it is for a proxy' };
  const { object: preview, statusError } = await api.send({ ...request, path: request.path + query(true) });
  if (statusError) return { statusError };

  const isDeletion = call.verb === 'remove';
  const isWorkload = templateOf(current) !== undefined && !isDeletion;
  const why =
    guardEdit(call, path, preview, context) ?? (isWorkload ? await guardScaling(current, preview, context) : undefined);
  if (why) return dryRunOnly(why);
  if (dryRun) return {};
  const preflight = isDeletion ? undefined : await runPreflight(preview, connection);
  if (preflight) return { preflight };

  if (isWorkload) budget.pods -= growthOf(current, preview);
  cleaner.add({ resource, path, before: current });
  if (isDeletion) {
    await deleteNow(api, path);
    await awaitAdmission(connection, resource, path, undefined);
    return {};
  }
  const reply = await api.send({ ...request, path: request.path + query(false) });
  if (reply.statusError) return { statusError: reply.statusError };
  // A subresource answers with an object of its own.
  const edited = stringAt(call, 'subresource') ? ((await api.get(path)) ?? current) : reply.object;
  return track({ resource, path }, edited, context);
}

function guardEdit(
  { verb, resource, namespace, name }: Edit,
  path: string,
  preview: Fields,
  { connection, cleaner }: StageContext,
): string | undefined {
  const isDeletion = verb === 'remove';
  const tracked = cleaner.get(path);
  const wasInstalled = !tracked || tracked.before !== undefined;
  const reasons = [
    guardByName(resource, namespace, name, connection),
    connection.addons.running.some((each) => each.sanitize?.({ ...resource }))
      ? "it could change the cluster's own parts"
      : undefined,
    ...(wasInstalled ? [guardExisting(resource, name, isDeletion), guardOwners(preview)] : []),
    !isDeletion && connection.addons.workloadKindOf(resource) ? 'its operator could pass the cap on pods' : undefined,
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
  if (connection.cluster.capabilities.images === 'pause') return 'it could start an image';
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

function requestOf(call: Edit, path: string, current: Fields): Request {
  if (call.verb === 'remove') return { method: 'DELETE', path };
  if (call.verb === 'patch') {
    const subresource = call.subresource ? `/${call.subresource.replace(/[^a-z]/g, '')}` : '';
    const contentType = Object.hasOwn(PATCH_TYPES, call.patchType)
      ? PATCH_TYPES[call.patchType]
      : 'application/unknown-patch';
    return { method: 'PATCH', path: path + subresource, body: JSON.stringify(call.patch), contentType };
  }
  const isReplaced = (taint: unknown): boolean =>
    [...call.add, ...call.remove].some(
      ({ key, effect }) => key === at(taint, 'key') && (!effect || effect === at(taint, 'effect')),
    );
  const taints = [...listAt(current, 'spec', 'taints').filter((taint) => !isReplaced(taint)), ...call.add];
  return { method: 'PATCH', path, body: { spec: { taints } }, contentType: MERGE_PATCH };
}

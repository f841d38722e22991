import type { Stored } from '../addons/observer.js';
import { EnvironmentError } from '../base/errors.js';
import { groupBy } from '../base/group.js';
import { at, type Fields, withValue } from '../base/json.js';
import { NotYet } from '../base/wait.js';
import type { Api } from '../model/kube/api.js';
import { deleteNow } from '../model/kube/delete.js';
import { findKind, isCrd } from '../model/kube/discovery.js';
import { type APIResource, apiVersionOf, kindOf, labelOf, PODS, pathOf } from '../model/kube/objects.js';
import { isOwnedBy, type KubeObject } from '../model/kube/types.js';
import { templateOf } from '../model/kube/workloads.js';
import { awaitAdmission } from './admission.js';
import type { Connection } from './connection.js';

/** An object that a trial made or changed. */
export interface Tracked {
  resource: APIResource;
  path: string;
  /** The object as it was, unless the trial made it. */
  before?: KubeObject;
  /** Its manifest, if it was applied. That tells a later `kubectl apply` what to remove. */
  applied?: Fields;
}

/** A page can make owners go round in a circle. */
const MOST_OWNERS = 5;

/** Tracks what trials do to a cluster, and undoes it. */
export class Cleaner {
  /** By path, in the order of first touch. */
  private readonly tracked = new Map<string, Tracked>();
  /** The uids of what was made, by which the things that it owns are known. */
  private readonly uids = new Set<string>();
  private readonly stops: (() => Promise<void>)[] = [];
  private hasMadePods = false;

  /** `keptPods` are the uids of the pods that must outlast the trials. */
  constructor(
    private readonly connection: Connection,
    private readonly keptPods: ReadonlySet<string>,
  ) {}

  /** Only the first `before` of a path is kept. `stored` is the object that the server now has there. */
  add(object: Tracked, stored?: KubeObject): void {
    const first = this.tracked.get(object.path);
    this.tracked.set(object.path, { ...first, ...object, before: (first ?? object).before });
    if (stored && !(first ?? object).before) this.uids.add(stored.metadata.uid);
    this.hasMadePods ||= this.makesPods(stored);
  }

  /** Registers the function that stops a program. */
  addProgram(stop: () => Promise<void>): void {
    this.stops.push(stop);
  }

  get(path: string): Tracked | undefined {
    return this.tracked.get(path);
  }

  /** Whether a controller made the object for one that the trial made. */
  async isDerived({ metadata }: KubeObject, depth = 0): Promise<boolean> {
    const { api, discovery } = this.connection;
    const [owner] = metadata.ownerReferences ?? [];
    if (!owner || this.uids.has(owner.uid)) return owner !== undefined;
    const resource = findKind(discovery, apiVersionOf(owner), kindOf(owner));
    const object = resource && depth < MOST_OWNERS && (await api.get(pathOf(resource, metadata.namespace, owner.name)));
    return object ? this.isDerived(object, depth + 1) : false;
  }

  countOf(kind: string): number {
    return [...this.tracked.values()].filter(({ resource }) => resource.kind === kind).length;
  }

  /** Deletes one object ahead of the rest, with what an add-on made for it, which may hold its quota. */
  async delete({ object, path }: Stored): Promise<void> {
    const { api } = this.connection;
    await deleteNow(api, path);
    this.tracked.delete(path);
    if (object.kind === PODS.kind || !this.makesPods(object)) return;
    const derived = await this.derivedFrom(new Set([object.metadata.uid]));
    await Promise.all(derived.map((each) => deleteNow(api, this.pathTo(each))));
  }

  /** Deletes what was made, restores what was changed, and throws unless both are seen to be done. */
  async run(): Promise<void> {
    const { api, pods } = this.connection;
    const lost = [...pods.gone.values()].find(({ metadata }) => this.keptPods.has(metadata.uid));
    if (lost) throw new EnvironmentError('RESET', `pod ${lost.metadata.name} was evicted, and cannot be restored`);

    const all = [...this.tracked.values()];
    const made = groupBy(all, ({ before, resource }) => {
      if (before) return undefined;
      return this.makesPods(resource) ? 'workloads' : isCrd(resource) ? 'crds' : 'others';
    });
    const deleteAll = (group: string): Promise<unknown> =>
      Promise.all((made.get(group) ?? []).map(({ path }) => deleteNow(api, path)));
    await Promise.all(this.stops.map((stop) => stop()));
    await deleteAll('workloads');
    await Promise.all([this.hasMadePods && this.deleteDependents(), deleteAll('others')]);
    await deleteAll('crds');
    for (const each of all) await restore(api, each);
    for (const { resource, path, before } of all) await awaitAdmission(this.connection, resource, path, before);
    for (const observer of this.connection.observers) await observer.reset?.();
    pods.gone.clear();
  }

  private makesPods(object: unknown): boolean {
    return Boolean(templateOf(object) ?? this.connection.addons.workloadKindOf(object));
  }

  private async derivedFrom(owners: Set<string>): Promise<KubeObject[]> {
    const { api, addons } = this.connection;
    const derived = await Promise.all(addons.running.map((each) => each.listDerived?.(api) ?? []));
    return derived.flat().filter((object) => isOwnedBy(object, owners));
  }

  private pathTo(object: KubeObject): string {
    const resource = findKind(this.connection.discovery, apiVersionOf(object), kindOf(object)) ?? PODS;
    return pathOf(resource, object.metadata.namespace, object.metadata.name);
  }

  /** Deletes what controllers and schedulers made for the workloads. The garbage collector would too, but later. */
  private async deleteDependents(): Promise<void> {
    const { api, pods, addons } = this.connection;
    const owners = new Set(this.uids);
    const resources = [...this.tracked.values()].map(({ resource }) => resource);
    const hasControllers = resources.some((resource) => resource.kind !== PODS.kind && this.makesPods(resource));
    const operated = resources.flatMap((resource) => addons.workloadKindOf(resource) ?? []);
    const collections = new Set([
      ...(this.countOf('Deployment') > 0 ? ['/apis/apps/v1/replicasets'] : []),
      ...operated.flatMap(({ through = [], alsoMakes = [] }) => [...through, ...alsoMakes]),
    ]);

    await api.until('the pods of the trial to be gone', async () => {
      const made = (await Promise.all([...collections].map((path) => listWithKinds(api, path)))).flat();
      // A controller may have made a pod that the informer has yet to see.
      const ownPods = (hasControllers ? await api.list(pathOf(PODS)) : [...pods.live.values()])
        .filter(({ metadata }) => !this.keptPods.has(metadata.uid))
        .map((pod) => ({ ...pod, apiVersion: 'v1', kind: 'Pod' }));
      for (const { metadata } of [...ownPods, ...pods.gone.values()]) owners.add(metadata.uid);
      const ownMade = made.filter((object) => isOwnedBy(object, owners));
      for (const { metadata } of ownMade) owners.add(metadata.uid);
      const left = [...ownMade, ...ownPods, ...(await this.derivedFrom(owners))];
      await Promise.all(left.map((object) => deleteNow(api, this.pathTo(object))));
      return left[0] ? new NotYet(`${labelOf(left[0])} was still there`) : undefined;
    });
  }
}

/** The items of a built-in list have no kind of their own. */
async function listWithKinds(api: Api, path: string): Promise<KubeObject[]> {
  const list = await api.get<{ apiVersion: string; kind: string; items: KubeObject[] }>(path);
  return (
    list?.items.map((item) => ({ ...item, apiVersion: list.apiVersion, kind: list.kind.replace(/List$/, '') })) ?? []
  );
}

async function restore(api: Api, { resource, path, before }: Tracked): Promise<void> {
  if (!before) return;
  const body = ['resourceVersion', 'uid', 'managedFields'].reduce(
    (rest, key) => withValue(rest, ['metadata', key], undefined),
    before,
  );
  // Others may have immutable fields, so they are made afresh.
  const isUpdated = ['Namespace', 'Node'].includes(resource.kind) && (await api.get(path));
  if (!isUpdated) await deleteNow(api, path);
  const restored = await api.must({
    method: isUpdated ? 'PUT' : 'POST',
    path: isUpdated ? path : pathOf(resource),
    body,
  });
  if (isUpdated && resource.kind === 'Node') await api.must({ method: 'PUT', path: `${path}/status`, body });
  const essence = (object: unknown): string =>
    JSON.stringify([at(object, 'spec'), at(object, 'value'), at(object, 'metadata', 'labels')]);
  if (essence(restored) !== essence(before) || restored?.metadata.deletionTimestamp)
    throw new EnvironmentError('RESET', `${labelOf(before)} could not be restored`);
}

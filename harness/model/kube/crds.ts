import { at, type Fields, fieldsAt, isFields, listAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import { type Api, MERGE_PATCH, type StatusError } from './api.js';
import { nameOf } from './objects.js';
import { type Crd, conditionOf } from './types.js';

export const CRDS_PATH = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

/** Encoding a CRD of a megabyte takes the server half a second, so it is asked for no more than is needed. */
const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1';

/** The server takes many seconds over a CRD of a megabyte. */
const ESTABLISH_MS = 60_000;

/** Waits until a stored CRD is served. Resolves to the server's reason if it never will be, as when names clash. */
export async function establish(api: Api, name: string): Promise<string | undefined> {
  const path = `${CRDS_PATH}/${name}`;
  const clashOf = (crd: Crd | undefined): string | undefined => {
    const names = conditionOf(crd, 'NamesAccepted');
    return names?.status === 'False' ? (names.message ?? 'its names were not accepted') : undefined;
  };
  const cached = `${path}?resourceVersion=0`;
  let found: Crd | undefined;
  const crd = await api.until(
    `CRD ${name} to be established`,
    async () => {
      const latest = await api.must({ method: 'GET', path: cached, accept: METADATA_ONLY }, 404);
      // The cache may still hold an earlier CRD of the name, so only the store is believed.
      if (!found || latest?.metadata.resourceVersion !== found.metadata.resourceVersion)
        found = await api.get<Crd>(path);
      const isDecided = clashOf(found) || conditionOf(found, 'Established')?.status === 'True';
      return found && isDecided ? found : new NotYet('no Established condition');
    },
    ESTABLISH_MS,
  );
  if (clashOf(crd)) return clashOf(crd);

  // For 5 s after a CRD is established the server holds each create for 2 s, to let its replicas catch up.
  // There is only one server here, so the time is set back.
  const backdated = crd.status?.conditions?.map((each) => ({ ...each, lastTransitionTime: '2000-01-01T00:00:00Z' }));
  const body = { status: { conditions: backdated } };
  await api.must({ method: 'PATCH', path: `${path}/status`, body, contentType: MERGE_PATCH, accept: METADATA_ONLY });
  await awaitServed(api, crd);
  return undefined;
}

/**
 * Creates a CRD that is known to be valid, and waits as `establish` does. Each change of a CRD's status costs the server as
 * much as its whole schema, so it is established as an outline that serves nothing, and only then given its spec.
 */
export async function installCrd(api: Api, crd: Fields): Promise<string | undefined> {
  const { group, names, scope } = fieldsAt(crd, 'spec');
  const versions = listAt(crd, 'spec', 'versions').map((version) => {
    const { name, storage } = fieldsAt(version);
    return { name, storage, served: false, schema: { openAPIV3Schema: { type: 'object' } } };
  });
  const outline = { ...crd, spec: { group, names, scope, versions } };
  const isNew = await api.must({ method: 'POST', path: CRDS_PATH, body: outline }, 409);
  const clash = await establish(api, nameOf(crd));
  if (clash) return clash;
  // Without managed fields, the server walks the schema once less.
  const body = { metadata: { managedFields: [{}] }, spec: crd.spec };
  const path = `${CRDS_PATH}/${nameOf(crd)}`;
  if (isNew) await api.must({ method: 'PATCH', path, body, contentType: MERGE_PATCH, accept: METADATA_ONLY });
  await awaitServed(api, crd);
  return undefined;
}

async function awaitServed(api: Api, { spec }: Fields): Promise<void> {
  const version = listAt(spec, 'versions').find((each) => at(each, 'served'));
  if (!version) return;
  const collection = `/apis/${at(spec, 'group')}/${at(version, 'name')}/${at(spec, 'names', 'plural')}`;
  // A list from the server's cache also fills it, so that no controller is told to come back in a second.
  await api.until(`${collection} to be served`, async () =>
    (await api.get(`${collection}?resourceVersion=0`)) ? undefined : new NotYet('404'),
  );
}

/**
 * Gives an installed CRD the spec of `crd`, and waits until it is in force. Its objects stay. Resolves to the server's
 * refusal, if there is one.
 */
export async function updateCrd(api: Api, crd: Fields): Promise<StatusError | undefined> {
  const path = `${CRDS_PATH}/${nameOf(crd)}`;
  const current = (await api.must<Crd>({ method: 'GET', path })) as Crd;
  const { group, names, conversion, versions: oldVersions } = current.spec;
  const versions = listAt(crd, 'spec', 'versions');
  // The server refuses to forget a version in which objects may be stored.
  const retired = oldVersions
    .filter((old) => !versions.some((version) => at(version, 'name') === old.name))
    .map((old) => ({ ...old, served: false, storage: false }));
  const spec = {
    ...fieldsAt(crd, 'spec'),
    conversion,
    versions: [...versions, ...retired],
  };

  const { plural } = names;
  const served = oldVersions.find((version) => version.served);
  const watchers = await countWatches(api, group, plural);
  const watch = await api.openWatch(`/apis/${group}/${served?.name}/${plural}?watch&resourceVersion=0`);
  try {
    const { statusError, object } = await api.send({ method: 'PUT', path, body: { ...current, spec } });
    if (statusError || object.metadata.generation === current.metadata.generation) return statusError;
    // The server ends every watch of the old schema. Each informer then backs off and lists again, and is stale meanwhile.
    await api.until(
      `the old schema of ${nameOf(crd)} to be retired`,
      async () => watch.hasEnded() || new NotYet('it is still watched'),
    );
    if (retired.length > 0 || versions.some((version) => at(version, 'served') !== true)) return undefined;
    await api.until(`the informers of ${nameOf(crd)} to catch up`, async () => {
      const count = await countWatches(api, group, plural);
      return count >= watchers || new NotYet(`${count} of ${watchers} watch again`);
    });
    return undefined;
  } finally {
    watch.close();
  }
}

async function countWatches(api: Api, group: string, plural: string): Promise<number> {
  const labels = [`group="${group}"`, `resource="${plural}"`, 'verb="WATCH"'];
  const gauges = (await api.text('/metrics')).match(/^apiserver_longrunning_requests\{.*/gm) ?? [];
  const own = gauges.filter((line) => labels.every((label) => line.includes(label)));
  return own.reduce((count, line) => count + Number(line.split(' ').at(-1)), 0);
}

/** Descriptions validate nothing, and are most of what the server must parse. */
export const withoutDescriptions = (crd: Fields): Fields => undescribed(crd) as Fields;

/** A field that is itself named `description` has a schema for its value, not a string. Defaults are data. */
function undescribed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(undescribed);
  if (!isFields(value)) return value;
  const kept = Object.entries(value).filter(([key, child]) => key !== 'description' || typeof child !== 'string');
  return Object.fromEntries(kept.map(([key, child]) => [key, key === 'default' ? child : undescribed(child)]));
}

import { at, type Fields, fieldsAt, isFields, listAt, stringAt } from '../json.js';
import { NotYet } from '../wait.js';
import { type Api, MERGE_PATCH, type Refusal } from './api.js';
import { nameOf } from './objects.js';

export const CRDS_PATH = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

/** Waits until a stored CRD is served. Resolves to the server's reason if it never will be, as when names clash. */
export async function establish(api: Api, crd: Fields): Promise<string | undefined> {
  const path = `${CRDS_PATH}/${nameOf(crd)}`;
  const conditions = await api.until(`CRD ${nameOf(crd)} to be established`, async () => {
    const found = listAt(await api.get(path), 'status', 'conditions').map((each) => fieldsAt(each));
    const decided = found.some(
      ({ type, status }) => status === (type === 'NamesAccepted' ? 'False' : type === 'Established' && 'True'),
    );
    return decided ? found : new NotYet('no Established condition');
  });
  const clash = conditions.find(({ type, status }) => type === 'NamesAccepted' && status === 'False');
  if (clash) return stringAt(clash, 'message') ?? 'its names were not accepted';

  // For 5 s after a CRD is established the server holds each create for 2 s, to let its replicas catch up.
  // There is only one server here, so the time is set back.
  const backdated = conditions.map((each) => ({ ...each, lastTransitionTime: '2000-01-01T00:00:00Z' }));
  const body = { status: { conditions: backdated } };
  await api.must({ method: 'PATCH', path: `${path}/status`, body, contentType: MERGE_PATCH });

  const version = listAt(crd, 'spec', 'versions').find((each) => fieldsAt(each).served === true);
  if (!version) return undefined;
  const { group, names } = fieldsAt(crd, 'spec');
  const collection = `/apis/${group}/${stringAt(version, 'name')}/${stringAt(names, 'plural')}`;
  // A list from the server's cache also fills it, so that no controller is told to come back in a second.
  await api.until(`${collection} to be served`, async () =>
    (await api.get(`${collection}?resourceVersion=0`)) ? undefined : new NotYet('404'),
  );
  return undefined;
}

/**
 * Gives an installed CRD the spec of `crd`, and waits until it is in force. Its objects stay. Resolves to the server's
 * refusal, if there is one.
 */
export async function updateCrd(api: Api, crd: Fields): Promise<Refusal | undefined> {
  const path = `${CRDS_PATH}/${nameOf(crd)}`;
  const current = (await api.get(path)) ?? {};
  const [oldVersions, versions] = [listAt(current, 'spec', 'versions'), listAt(crd, 'spec', 'versions')];
  // The server refuses to forget a version in which objects may be stored.
  const retired = oldVersions
    .filter((old) => !versions.some((version) => at(version, 'name') === at(old, 'name')))
    .map((old) => ({ ...fieldsAt(old), served: false, storage: false }));
  const spec = {
    ...fieldsAt(crd, 'spec'),
    conversion: at(current, 'spec', 'conversion'),
    versions: [...versions, ...retired],
  };

  const [group, plural] = [stringAt(current, 'spec', 'group'), stringAt(current, 'spec', 'names', 'plural')];
  const served = oldVersions.find((version) => at(version, 'served') === true);
  const watchers = await countWatches(api, group, plural);
  const watch = await api.openWatch(`/apis/${group}/${at(served, 'name')}/${plural}?watch&resourceVersion=0`);
  try {
    const { refusal, object } = await api.send({ method: 'PUT', path, body: { ...current, spec } });
    if (refusal || at(object, 'metadata', 'generation') === at(current, 'metadata', 'generation')) return refusal;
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

async function countWatches(api: Api, group: string | undefined, plural: string | undefined): Promise<number> {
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

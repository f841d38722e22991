import { createHash } from 'node:crypto';
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../base/json.js';
import type { Api } from '../../model/kube/api.js';
import { nameOf, namespaceOf, OWN_PREFIX, rootOf } from '../../model/kube/objects.js';
import { readResources } from '../../model/kube/read-discovery.js';

/** They change by themselves, or are large and have no bearing on a verdict. */
const UNWATCHED =
  /^(events|endpoints|leases|componentstatuses|apiservices|flowschemas|prioritylevelconfigurations|.*roles|.*rolebindings)$/;

const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

/** A digest of everything in the cluster that trials should leave as it is. */
export async function readInventory(api: Api): Promise<string> {
  const served = (await readResources(api)).flatMap(({ apiVersion, resources }) =>
    resources
      .filter((each) => listAt(each, 'verbs').includes('list'))
      .map((each) => ({ apiVersion, plural: stringAt(each, 'resource') ?? '' })),
  );
  const lists = served
    .filter(({ plural }) => !UNWATCHED.test(plural))
    .map(async ({ apiVersion, plural }) => {
      const accept = plural === 'customresourcedefinitions' ? METADATA_ONLY : undefined;
      const list = await api.must({ method: 'GET', path: `${rootOf(apiVersion)}/${plural}`, accept }, 404);
      return listAt(list, 'items').flatMap((item) => lineOf(plural, fieldsAt(item)));
    });
  const lines = (await Promise.all(lists)).flat().sort();
  return createHash('sha256').update(lines.join('\n')).digest('hex');
}

function lineOf(plural: string, object: Fields): string[] {
  const { metadata, status: _status, ...body } = object;
  const [namespace, name] = [namespaceOf(object), nameOf(object)];
  // Trials leave bare namespaces behind, and what has an owner follows it.
  const isBare =
    plural === 'namespaces'
      ? Object.keys(fieldsAt(metadata, 'labels')).length <= 1 && !at(metadata, 'deletionTimestamp')
      : ['serviceaccounts/default', 'configmaps/kube-root-ca.crt'].includes(`${plural}/${name}`);
  const isOwn = plural !== 'nodes' && (namespace || name).startsWith(OWN_PREFIX);
  if (isBare || isOwn || at(metadata, 'ownerReferences')) return [];
  return [JSON.stringify([plural, namespace, name, at(metadata, 'labels'), body])];
}

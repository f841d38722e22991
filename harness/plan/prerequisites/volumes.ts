// The volumes that pods' claims bind to: the page's own where it can be used here, and otherwise a stub.
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../base/json.js';
import { refOf } from '../../model/kube/discovery.js';
import { isKind, keyOf, labelOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import { parseQuantity } from '../../model/kube/quantity.js';
import { volumesFitting } from '../links/claims.js';
import { type Made, objectsOn, type PageObjects } from '../links/page-objects.js';
import type { PageIndex } from '../page-index.js';
import { keyOfStep, objectsOf, type Step } from '../trial.js';
import { asPrerequisite } from './prerequisites.js';
import { STUB, stubStep } from './stubs.js';

/** Where the stubs' folders would be. None is ever made, nor erased. */
export const STUB_FOLDER = '/var/lib/docprobe';

/** The steps, after a volume for each claim that they, the `earlier` steps or the set-up make. */
export function withVolumes(steps: Step[], earlier: Step[], index: PageIndex): Step[] {
  const { discovery, objects, capabilities } = index.snapshot;
  const claims = [...objects, ...objectsOf([...earlier, ...steps])].filter(
    (each) => isKind(each, '', 'PersistentVolumeClaim') && nameOf(each),
  );
  const taken = new Set<string>();
  const volumeFor = (claim: Fields): Step[] => {
    // The volume controller takes the smallest that fits, too.
    const [own] = volumesFitting(claim, objectsOn(index))
      .filter(({ name }) => !taken.has(name))
      .sort((a, b) => sizeOf(a) - sizeOf(b));
    const stub = stubVolume(claim);
    if (!own) return stubStep(stub, discovery);
    taken.add(own.name);
    // A real kubelet would mount what the page names.
    if (capabilities.images !== 'none' || !isUsable(own, objectsOn(index)))
      return stubStep(stub, discovery, `${labelOf(stub)}, for the storage behind ${own.name} (${own.entry.where})`);
    const step = asPrerequisite(own.entry);
    return steps.some((each) => keyOfStep(each) === keyOfStep(step)) ? [] : [step];
  };

  const made = new Set([...earlier.map(keyOfStep), ...objects.map((object) => keyOf(refOf(object)))]);
  const volumes = [...new Map(claims.map((claim) => [keyOf(refOf(claim)), claim])).values()]
    .flatMap(volumeFor)
    .filter((step) => !made.has(keyOfStep(step)));
  // A stub takes the name that its claim asks for, so the page's volume of that name is then only validated.
  const replaced = new Set(volumes.map(keyOfStep));
  return [
    ...volumes,
    ...steps.map((step): Step => (replaced.has(keyOfStep(step)) ? { ...step, mode: 'dry-run' } : step)),
  ];
}

const sizeOf = ({ object }: Made): number => parseQuantity(at(object, 'spec', 'capacity', 'storage')) ?? 0;

/** Another reclaim policy could erase a real folder, and a volume's own nodes are the reader's. */
function isUsable({ object, origin, entry }: Made, page: PageObjects): boolean {
  const { persistentVolumeReclaimPolicy = 'Retain', nodeAffinity, storageClassName } = fieldsAt(object, 'spec');
  // A scheduler says nothing while it binds a claim, which looks like no answer.
  const bindsLate = page
    .named('StorageClass', String(storageClassName), {})
    .some((each) => each.object.volumeBindingMode === 'WaitForFirstConsumer');
  return (
    persistentVolumeReclaimPolicy === 'Retain' && !bindsLate && !nodeAffinity && !origin.isExcerpt && !entry.step.skip
  );
}

/** A volume reserved for `claim`, in place of the reader's storage. */
function stubVolume(claim: Fields): Fields {
  const spec = fieldsAt(claim, 'spec');
  const name = stringAt(spec, 'volumeName') ?? `${STUB}-${namespaceOf(claim)}-${nameOf(claim)}`;
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name },
    spec: {
      accessModes: listAt(spec, 'accessModes'),
      capacity: { storage: at(spec, 'resources', 'requests', 'storage') ?? '1Gi' },
      claimRef: { namespace: namespaceOf(claim), name: nameOf(claim) },
      hostPath: { path: `${STUB_FOLDER}/${name}` },
      persistentVolumeReclaimPolicy: 'Retain',
      storageClassName: spec.storageClassName,
      volumeMode: spec.volumeMode,
    },
  };
}

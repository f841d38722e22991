// References by name that miss an object which the page plainly made for them.
import { at, fieldsAt, type Path, stringAt } from '../../base/json.js';
import { isTypo } from '../../base/typos.js';
import { findKind } from '../../model/kube/discovery.js';
import { groupOf, labelOf } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import { type FieldReference, fieldReferencesOf } from '../references.js';
import { isExtension, shareStem } from './names.js';
import {
  describe,
  faultAt,
  hasPlaceholder,
  isLinked,
  isMade,
  type Known,
  type Made,
  mayShareNamespace,
  type PageObjects,
  type Suspected,
} from './page-objects.js';

/** A reference, with the namespaces that it may be looked for in. */
type Mention = FieldReference & Pick<Known, 'namespaces'>;

/** A mention that reaches nothing, with the object that was meant, and how the two differ. */
interface Miss {
  mention: Mention;
  meant: Made;
  /** The field to blame. */
  path: Path;
  message: string;
}

const SCALABLE = ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController'];

/** Kinds that are taken for one another. */
const ALIKE = [
  ['ConfigMap', 'Secret'],
  ['PersistentVolumeClaim', 'PersistentVolume'],
  ['Role', 'ClusterRole'],
  ['ServiceAccount', 'User'],
  SCALABLE,
];

/** Every cluster, or every namespace, has these. */
const BUILT_IN =
  /^(?:ServiceAccount\/default|ConfigMap\/kube-root-ca\.crt|Role\/extension-apiserver-authentication-reader|ClusterRole\/(?:view|edit|admin|cluster-admin)|\w+\/system:.*)$/;

/** Admission itself says when a pod's class is missing. */
function mentionsOf({ object, namespaces }: Known): Mention[] {
  const references = fieldReferencesOf(object).filter(({ group }) => !group);
  return references.map((each) => ({ ...each, namespaces: each.namespace ? [each.namespace] : namespaces }));
}

const isBinding = ({ kind }: Known): boolean => kind.endsWith('RoleBinding');

const reachedBy = (users: Known[], page: PageObjects): Known[] =>
  users.flatMap(mentionsOf).flatMap((each) => page.named(each.kind, each.name, each));

/** Whether a mention like that of `from` reaches the object. A pod that runs as an account grants it nothing. */
function isUsed(candidate: Made, from: Made, page: PageObjects): boolean {
  // The users of a file that is only linked may be in files that were not read.
  if (isLinked(candidate)) return true;
  return reachedBy(
    page.all.filter((each) => isBinding(each) === isBinding(from)),
    page,
  ).includes(candidate);
}

export function missesOf(from: Made, page: PageObjects): Miss[] {
  return mentionsOf(from).flatMap((mention) => {
    const { kind, name, path } = mention;
    const isReached = BUILT_IN.test(`${kind}/${name}`) || page.named(kind, name, mention).length > 0;
    const isOpen = hasPlaceholder(from.origin, path) || hasPlaceholder(from.origin, sibling(path, 'namespace'));
    if (isReached || isOpen || mention.isOptional || page.journal.mayMake(name)) return [];
    const candidates = page
      .ofKind(...(ALIKE.find((kinds) => kinds.includes(kind)) ?? [kind]))
      .filter(isMade)
      .filter((each) => !hasPlaceholder(each.origin, ['metadata', 'name']) && each.origin.base.length === 0)
      .sort((a, b) => Number(b.name === name) - Number(a.name === name));
    const meant = candidates.find((each) => isMeant(each, mention, from, page));
    return meant ? [missOf(mention, meant, from)] : [];
  });
}

const sibling = (path: Path, key: string): Path => [...path.slice(0, -1), key];

function isMeant(candidate: Made, mention: Mention, from: Made, page: PageObjects): boolean {
  const { name, kind, path } = mention;
  const isNearby = mayShareNamespace(candidate, mention);
  if (candidate.name === name) {
    // Roles and accounts serve many bindings.
    if (isBinding(from)) return !reachedBy([from], page).includes(candidate);
    // A ConfigMap and a Secret, or the claims of two namespaces, often share a name. Then each has its own user.
    return (isNearby || candidate.kind === kind) && !isUsed(candidate, from, page);
  }
  if (candidate.kind !== kind || !isNearby) return false;
  // A pod has no use for one whole Secret twice, so one that names both tells them apart.
  const isNamedAlike = (each: Mention): boolean =>
    each.name === candidate.name &&
    each.path.at(-2) === path.at(-2) &&
    !each.keys?.some((key) => at(from.object, ...key));
  if (mentionsOf(from).some(isNamedAlike)) return false;
  const isNear =
    shareStem(name, candidate.name) ||
    // An autoscaler is often named after its workload.
    (path[1] === 'scaleTargetRef' && shareStem(from.name, candidate.name)) ||
    // Words are more often left out than added. If the prose speaks of the name, the page knows it for another thing.
    (isExtension(name, candidate.name) &&
      (name.length < candidate.name.length || candidate.position === from.position) &&
      !page.index.mentions.hasName(name));
  // Pods seldom share a claim, as they do a ConfigMap.
  if (isTypo(name, candidate.name)) return kind !== 'PersistentVolumeClaim' || !isUsed(candidate, from, page);
  return isNear && !isUsed(candidate, from, page);
}

function missOf(mention: Mention, meant: Made, from: Made): Miss {
  const { kind, name, path, namespaces } = mention;
  const start = `${labelOf(from.object)} names ${kind} ${name}`;
  const written = (key: string): Path => (at(from.object, ...sibling(path, key)) ? sibling(path, key) : path);
  if (meant.name !== name) return { mention, meant, path, message: `${start}, and the page makes ${describe(meant)}` };
  if (meant.kind !== kind)
    return { mention, meant, path: written('kind'), message: `${start}, and the page makes ${describe(meant)}` };
  const message = `${start} in namespace ${namespaces?.[0]}, and the page makes it in ${meant.namespace} (${meant.entry.where})`;
  return { mention, meant, path: written('namespace'), message };
}

/** The misses of any object but an RBAC binding, which rbac.ts puts to the authorizer. */
export function wrongReferences(from: Made, page: PageObjects): Suspected[] {
  if (isBinding(from)) return [];
  const misses = missesOf(from, page);
  if (from.kind === 'HorizontalPodAutoscaler') return unscalable(from, misses, page);
  return misses.map(({ mention: { kind, name }, path, message }) => ({
    fault: faultAt(from, path, 'wrong-reference', message),
    missing: { group: '', kind, namespace: from.namespace, name },
  }));
}

/** An autoscaler can also have the right name, and the wrong API group or a kind with no scale. */
function unscalable(from: Made, [miss]: Miss[], page: PageObjects): Suspected[] {
  const path = ['spec', 'scaleTargetRef'];
  const target = fieldsAt(from.object, ...path);
  const [apiVersion = '', kind = '', name = ''] = ['apiVersion', 'kind', 'name'].map((key) => stringAt(target, key));
  const suspect = (workload: Made, blamed: Path, message: string): Suspected[] => {
    const fault = faultAt(from, blamed, 'wrong-reference', message);
    if (workload.entry.step.mode === 'dry-run') return [{ fault }];
    return [{ fault, question: { about: 'scale', namespace: from.namespace, target }, needs: [workload] }];
  };
  if (miss) return suspect(miss.meant, miss.path, miss.message);

  const workload = page
    .named(kind, name, from)
    .filter(isMade)
    .find(({ object }) => templateOf(object));
  if (!workload || hasPlaceholder(from.origin, path)) return [];
  if (!SCALABLE.includes(kind)) return suspect(workload, [...path, 'kind'], `${describe(workload)} cannot be scaled`);
  const { apiVersion: served } = workload.resource;
  const isOthers = findKind(page.index.snapshot.discovery, apiVersion, kind) || groupOf(apiVersion).includes('.');
  if (isOthers || groupOf(apiVersion) === groupOf(served)) return [];
  return suspect(
    workload,
    [...path, 'apiVersion'],
    `${describe(workload)} is in \`${served}\`, not in \`${apiVersion}\``,
  );
}

// What to make of an object whose kind the cluster does not serve.

import { at } from '../../base/json.js';
import { didYouMean, nearest } from '../../base/typos.js';
import type { Kind } from '../../model/kube/discovery.js';
import { isFileGroup } from '../../model/kube/groups.js';
import { apiVersionOf, groupKindOf, groupOf, kindOf } from '../../model/kube/objects.js';
import type { Fault, Skip } from '../../model/result/fault.js';
import { locate, type Manifest } from '../../model/source/manifest.js';
import { PLACEHOLDER } from '../../read/reader/placeholders.js';
import type { ClusterSnapshot } from '../trial.js';
import { resembles } from './wrapper.js';

/** Groups that Kubernetes once had. No third party would use their names. */
const REMOVED_GROUPS = ['extensions', 'settings.k8s.io', 'auditregistration.k8s.io', 'core'];

/** Kinds that were removed, with no successor, from a group that lives on. */
const REMOVED_KINDS = ['PodSecurityPolicy', 'Initializer', 'InitializerConfiguration', 'ScheduledJob', 'PetSet'];

/** OpenShift's own kinds, which it also takes under a bare `v1`. */
const OPENSHIFT_KINDS = [
  'Template',
  'Route',
  'DeploymentConfig',
  'BuildConfig',
  'ImageStream',
  'SecurityContextConstraints',
];

/** Kinds of the core group that are files or replies, not resources. */
const CORE_DOCUMENT = /^(?:Config|Status|Policy|API[A-Z]\w+|\w*List)$/;

/** The domain of the project that has a group. Kubernetes' own domains are shared by many. */
const ownerOf = (group: string): string =>
  group
    .split('.')
    .slice(/k8s\.io$/.test(group) ? -3 : -2)
    .join('.');

export function unserved(
  manifest: Manifest,
  { discovery, addons }: ClusterSnapshot,
): { fault: Fault } | { skip: Skip } {
  const [apiVersion, kind] = [apiVersionOf(manifest.value), kindOf(manifest.value)];
  const group = groupOf(apiVersion);
  if (PLACEHOLDER.test(apiVersion + kind) || /[|,]/.test(apiVersion + kind)) {
    return { skip: { code: 'sketch', message: 'its kind or version is a placeholder' } };
  }
  if ((group === '' && CORE_DOCUMENT.test(kind)) || discovery.bodies.includes(kind)) {
    return { skip: { code: 'not-a-manifest', message: `a ${kind} is not an object that a cluster stores` } };
  }
  if (group === '' && OPENSHIFT_KINDS.includes(kind)) {
    return { skip: { code: 'not-in-environment', message: `only OpenShift serves ${kind}` } };
  }
  if (isFileGroup(group)) {
    return {
      skip: {
        code: 'not-a-manifest',
        message: `a ${kind} is a program's own file or message, which no cluster serves`,
      },
    };
  }
  const inGroup = discovery.kinds.filter((each) => groupOf(each.apiVersion) === group);
  const namesakes = discovery.kinds.filter((each) => each.kind === kind);
  const guessedGroup = nearest(group, namesakes.map((each) => groupOf(each.apiVersion)).filter(Boolean));
  // A kind of the same name in another project is another kind.
  const isSameProject = ({ source }: Kind): boolean =>
    REMOVED_GROUPS.includes(group) ? source === undefined : inGroup.some((each) => each.source === source);
  const isOwnKind = (each: Kind): boolean =>
    (each.source === 'project' || each.source === 'page') &&
    ownerOf(groupOf(each.apiVersion)) === ownerOf(group) &&
    resembles(manifest.value, each);
  const served =
    namesakes.find((each) => groupOf(each.apiVersion) === (guessedGroup ?? group)) ??
    namesakes.find(isSameProject) ??
    namesakes.find(isOwnKind);
  const guessedKind = nearest(
    kind,
    inGroup.map((each) => each.kind),
  );
  const fail = (field: string, message: string, value?: string): { fault: Fault } => {
    const repair = value === undefined ? undefined : ({ manifest, path: [field], op: 'replace', value } as const);
    return { fault: { rule: 'kind-not-served', message, place: locate(manifest, [field]), repair } };
  };

  if (served) {
    return fail(
      'apiVersion',
      `the cluster serves ${kind} as \`${served.apiVersion}\`, not \`${apiVersion}\``,
      served.apiVersion,
    );
  }
  if (guessedKind) return fail('kind', `\`${apiVersion}\` has no kind \`${kind}\`${didYouMean(guessedKind)}`);
  // Projects share their custom groups, so another's kind may be there. Tools also give their own files a bare version.
  const isBuiltIn = inGroup.some(({ crd }) => !crd) && (group !== '' || apiVersion === 'v1');
  const isOptional = /alpha|beta/.test(apiVersion) && !inGroup.some((each) => each.apiVersion === apiVersion);
  if (isBuiltIn && isOptional && !REMOVED_KINDS.includes(kind)) {
    const message = `the cluster does not serve ${kind} in ${apiVersion}, which may be off by default or newer than it`;
    return { skip: { code: 'not-in-environment', message } };
  }
  if (group === '' && at(manifest.value, 'metadata') === undefined) {
    return { skip: { code: 'not-a-manifest', message: `a ${kind} with no metadata is some program's own file` } };
  }
  if (isBuiltIn || REMOVED_GROUPS.includes(group))
    return fail('kind', `the cluster serves no kind \`${kind}\` in \`${apiVersion}\``);
  const what = inGroup.length > 0 ? `${kind} in ${apiVersion}` : `the API group ${group}`;
  const addon = addons.offered(groupKindOf(manifest.value));
  const remedy = addon ? `try it with --addon ${addon}` : 'give its CRDs with --crds';
  return {
    skip: { code: 'unknown-api', message: `the cluster does not serve ${what}; ${remedy}`, subject: group, addon },
  };
}

import { createHash } from 'node:crypto';
import { at, type Fields, fieldsAt, listAt, numberAt, stringAt, withValue } from '../../base/json.js';
import { nameOf, namespaceOf } from '../../model/kube/objects.js';
import { podCountOf, templateOf } from '../../model/kube/workloads.js';
import { LIMITS } from '../../model/source/limits.js';
import type { ProbePlan } from '../addon.js';
import { metadataEntry } from '../metadata.js';
import {
  childrenOf,
  GPU,
  isMemberOf,
  isPodGroup,
  isQueue,
  lineageOf,
  POD_GROUP_ANNOTATION,
  POOL_LABEL,
  poolOf,
  QUEUE_LABEL,
  RESOURCES,
  SCHEDULER_NAME,
  SUBGROUP_LABEL,
  usesKai,
} from './objects.js';

const REQUESTS = { cpu: '100m', memory: '32Mi' };

/** The most that a probe of a quota asks for, in the Queue's units: millicores, megabytes and GPUs. */
const MOST = { cpu: 4000, memory: 8000, gpu: 4 };

/** A leaf Queue gets two or three pods in turn, and a PodGroup that has no pods gets its minimum of them. */
export function probes(object: Fields, world: Fields[], image: string): ProbePlan[] {
  if (isQueue(object)) return childrenOf(object, world).length > 0 ? [] : queueProbes(object, world, image);
  const needsPods = isPodGroup(object) && !world.some((each) => isMemberOf(each, object));
  const members = needsPods ? absentMembers(object, [], image) : [];
  return members.length > 0 ? [probeOf(members)] : [];
}

/** The second is the first as a pod that cannot be preempted, which alone tells a quota of 0 from one of -1. */
function queueProbes(queue: Fields, world: Fields[], image: string): ProbePlan[] {
  const ordinary = queueProbe(queue, world, image);
  const first = probeOf([ordinary]);
  const asked = { ...first.requests, gpu: first.requests[GPU] ?? first.requests['gpu-fraction'] };
  const omits = RESOURCES.filter((name) => !at(asked, name) && at(queue, 'spec', 'resources', name));
  const named = withValue(ordinary, ['metadata', 'name'], podName('steady', nameOf(queue)));
  const steady = probeOf([withValue(named, ['spec', 'priorityClassName'], 'build')]);
  return [
    { ...first, omits: omits.length > 0 ? omits : undefined },
    { ...steady, requests: { ...steady.requests, priorityClassName: 'build' }, isAdvisory: true, isSilent: true },
    ...quotaProbe(queue, image),
  ];
}

function probeOf(pods: Fields[]): ProbePlan {
  const [first] = pods;
  const resources = fieldsAt(first, 'spec', 'containers', 0, 'resources');
  const fraction = stringAt(first, 'metadata', 'annotations', 'gpu-fraction');
  const requests = {
    ...fieldsAt(resources, 'requests'),
    ...fieldsAt(resources, 'limits'),
    ...(fraction && { 'gpu-fraction': fraction }),
    ...(pods.length > 1 && { pods: String(pods.length) }),
  };
  // An annotation asks for a share of a GPU, or ties the pod to a gang.
  return { objects: pods, requests, isPlain: pods.length === 1 && !at(first, 'metadata', 'annotations') };
}

/** The rest of the gang that `object` is the first member of. A scheduler says nothing to half a gang. */
export function companions(object: Fields, world: Fields[], image: string): Fields[] {
  const group = world.findLast((each) => isPodGroup(each) && isMemberOf(object, each));
  const members = world.filter((each) => group && templateOf(each) && isMemberOf(each, group));
  return group && members.at(-1) === object && members.every(usesKai) ? absentMembers(group, members, image) : [];
}

/** An ordinary preemptible pod: a little CPU and memory and, if the queue speaks of GPUs, one of those. */
function queueProbe(queue: Fields, world: Fields[], image: string): Fields {
  const lineage = lineageOf(nameOf(queue), world);
  const setting = (each: Fields, name: string, key: string): unknown => at(each, 'spec', 'resources', name, key);
  // A limit written as 0 is meant, unless its queue or this one contradicts it.
  const isBarred = (name: string): boolean =>
    !setting(queue, name, 'quota') &&
    [0, -1].includes(Number(setting(queue, name, 'limit'))) &&
    lineage.some((each) => setting(each, name, 'limit') === 0 && !setting(each, name, 'quota'));
  const requests = Object.fromEntries(Object.entries(REQUESTS).filter(([name]) => !isBarred(name)));
  const limits = lineage.map((each) => numberAt(each, 'spec', 'resources', 'gpu', 'limit') ?? 0);
  const wantsGpu = at(queue, 'spec', 'resources', 'gpu') !== undefined && !isBarred('gpu');
  const gpus = wantsGpu ? Math.min(1, ...limits.filter((limit) => limit > 0)) : 0;
  const metadata = {
    name: podName('probe', nameOf(queue)),
    namespace: 'default',
    labels: labelsFor(queue),
    annotations: gpus > 0 && gpus < 1 ? { 'gpu-fraction': String(gpus) } : undefined,
  };
  const resources = { requests, limits: gpus === 1 ? { [GPU]: '1' } : undefined };
  // The class is named so that a page's global default cannot make the probe non-preemptible.
  return pod(metadata, { priorityClassName: 'train', containers: [{ name: 'probe', image, resources }] });
}

const labelsFor = (queue: Fields): Fields => ({ [QUEUE_LABEL]: nameOf(queue), ...poolLabelOf(queue) });
const poolLabelOf = (object: Fields): Fields => (poolOf(object) ? { [POOL_LABEL]: poolOf(object) } : {});

/** A quota promises room to pods that cannot be preempted. That promise also rests on every parent's quota. */
function quotaProbe(queue: Fields, image: string): ProbePlan[] {
  const [cpu, memory, gpu] = RESOURCES.map((name) => {
    const [quota = 0, limit = -1] = ['quota', 'limit'].map((key) => numberAt(queue, 'spec', 'resources', name, key));
    return Math.max(0, Math.floor(Math.min(quota, limit < 0 ? quota : limit, MOST[name])));
  });
  if (!cpu && !memory && !gpu) return [];
  const requests = { ...(cpu && { cpu: `${cpu}m` }), ...(memory && { memory: `${memory}M` }) };
  const resources = { requests, limits: gpu ? { [GPU]: String(gpu) } : undefined };
  const metadata = { name: podName('quota', nameOf(queue)), namespace: 'default', labels: labelsFor(queue) };
  const spec = { priorityClassName: 'build', containers: [{ name: 'probe', image, resources }] };
  const probe = probeOf([pod(metadata, spec)]);
  return [{ ...probe, requests: { ...probe.requests, priorityClassName: 'build' }, isAdvisory: true }];
}

/** How many pods each leaf subgroup needs. The group's own count stands under the empty name. */
export function minimumsOf(group: Fields): Map<string, number> {
  const subGroups = listAt(group, 'spec', 'subGroups');
  const leaves = subGroups.filter((each) => !subGroups.some((other) => at(other, 'parent') === at(each, 'name')));
  const minimums = new Map(leaves.map((each) => [stringAt(each, 'name') ?? '', numberAt(each, 'minMember') ?? 1]));
  const short = (numberAt(group, 'spec', 'minMember') ?? 1) - [...minimums.values()].reduce((a, b) => a + b, 0);
  const [first = ''] = minimums.keys();
  return short > 0 ? minimums.set(first, (minimums.get(first) ?? 0) + short) : minimums;
}

function absentMembers(group: Fields, members: Fields[], image: string): Fields[] {
  return [...minimumsOf(group)].flatMap(([subGroup, minimum]) => {
    const present = members.filter((member) => (metadataEntry(member, SUBGROUP_LABEL)?.value ?? '') === subGroup);
    const absent = minimum - present.reduce((count, member) => count + podCountOf(member), 0);
    // Copies of the page's own pod, where it shows one, ask for what the real gang would.
    const model = templateOf(present[0]);
    return Array.from({ length: Math.min(absent, LIMITS.podsPerExample) }, (_, index) => {
      const metadata = {
        name: podName('member', [nameOf(group), subGroup, index + 1].filter(Boolean).join('-')),
        namespace: namespaceOf(group),
        labels: { ...(subGroup && { [SUBGROUP_LABEL]: subGroup }), ...poolLabelOf(group) },
        annotations: { [POD_GROUP_ANNOTATION]: nameOf(group) },
      };
      const containers = [{ name: 'member', image, resources: { requests: REQUESTS } }];
      return pod(metadata, model?.spec ?? { containers });
    });
  });
}

function pod(metadata: Fields, spec: Fields): Fields {
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: { ...spec, schedulerName: SCHEDULER_NAME } };
}

function podName(role: string, subject: string): string {
  const isUsable = /^[a-z\d]([a-z\d-]{0,48}[a-z\d])?$/.test(subject);
  return `${role}-${isUsable ? subject : createHash('sha256').update(subject).digest('hex').slice(0, 10)}`;
}

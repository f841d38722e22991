// What is stored in place of an object that has passed its dry run but is not safe to run as it is.

import { podTotalOf } from '../../addons/operator-workloads.js';
import { type Fields, fieldsAt, listAt, withValue } from '../../base/json.js';
import type { Capabilities } from '../../cluster/cluster.js';
import { SIMULATED } from '../../cluster/names.js';
import { isCrd } from '../../model/kube/discovery.js';
import { scalePathOf, templateOf } from '../../model/kube/workloads.js';
import type { Write } from '../../plan/trial.js';
import type { Done } from '../observation.js';
import { guardByContent, mostPodsOf } from './guard.js';
import { dryRunOnly, isPausing, type StageContext } from './stage-context.js';

const PAUSED = 'ran with the pause image, and without its commands, health probes and host access';

const CONTAINER_FIELDS = ['name', 'resources', 'resizePolicy', 'restartPolicy'];
const HOST_FIELDS = [
  'initContainers',
  'volumes',
  'hostNetwork',
  'hostPID',
  'hostIPC',
  'hostUsers',
  'securityContext',
  'imagePullSecrets',
  'runtimeClassName',
];

/** What to send in place of the page's object, going by the server's `preview` of it. */
export function sanitize(
  { resource, object }: Write,
  preview: Fields,
  { connection, cleaner, budget }: StageContext,
): Omit<Done, 'is'> {
  if (isCrd(object) && guardByContent(resource, preview)) {
    return {
      sent: withValue(object, ['spec', 'conversion'], undefined),
      note: 'was stored without its conversion webhook',
    };
  }
  const ofAddon = connection.addons.running.map((each) => each.sanitize?.(object)).find(Boolean);
  if (ofAddon) return ofAddon;
  if (resource.kind === 'Node' && connection.cluster.capabilities.realNode)
    return { sent: withValue(object, ['metadata', 'labels', SIMULATED], 'true') };
  const operated = connection.addons.workloadKindOf(object);
  if (operated) {
    // Fewer replicas could change what the operator does, so such a workload runs whole or not at all.
    const total = podTotalOf(preview, operated);
    if (total > Math.max(budget.pods, 1)) return { ...dryRunOnly('it would pass the cap on pods'), isCapped: true };
    budget.pods -= total;
    return {};
  }
  const why = guardByContent(resource, preview);
  if (why || !templateOf(object)) return why ? dryRunOnly(why) : {};

  const isPaused = resource.kind === 'Pod' && isPausing(connection);
  const nodes = 1 + cleaner.countOf('Node');
  const wanted = resource.kind === 'DaemonSet' ? nodes : mostPodsOf(preview);
  const allowed = Math.min(wanted, Math.max(budget.pods, 1));
  budget.pods -= allowed;
  if (isPaused) return { sent: withPauseImages(object, connection.cluster.capabilities), note: PAUSED };
  if (allowed === wanted) return {};
  if (resource.kind === 'DaemonSet') return { ...dryRunOnly('it would pass the cap on pods'), isCapped: true };
  const note = `was capped at ${allowed} of its ${wanted} pods`;
  return { sent: withValue(object, scalePathOf(object), allowed), note, isCapped: true };
}

/** The pod with the pause image in each container, and with only what bears on scheduling. */
function withPauseImages(pod: Fields, { pauseImage }: Capabilities): Fields {
  const spec = fieldsAt(pod, 'spec');
  const paused = (container: unknown): Fields => ({
    ...Object.fromEntries(Object.entries(fieldsAt(container)).filter(([key]) => CONTAINER_FIELDS.includes(key))),
    image: pauseImage,
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  });
  const sanitized = {
    ...Object.fromEntries(Object.entries(spec).filter(([key]) => !HOST_FIELDS.includes(key))),
    // Enough for the strictest Pod Security level, which the original has already passed.
    securityContext: { runAsNonRoot: true, runAsUser: 65535, seccompProfile: { type: 'RuntimeDefault' } },
    containers: listAt(spec, 'containers').map(paused),
    dnsPolicy: spec.dnsPolicy === 'ClusterFirstWithHostNet' ? undefined : spec.dnsPolicy,
  };
  return { ...pod, spec: sanitized };
}

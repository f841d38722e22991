// What is stored in place of an object that has passed its dry run but is not safe to run as it is.

import { podTotalOf } from '../../addons/operator-workloads.js';
import { at, type Fields, fieldsAt, listAt, withValue } from '../../base/json.js';
import type { Capabilities } from '../../cluster/cluster.js';
import { isCrd } from '../../model/kube/discovery.js';
import { scalePathOf, templateOf } from '../../model/kube/workloads.js';
import type { Write } from '../../plan/trial.js';
import type { Done } from '../observation.js';
import { guardByContent, mostPodsOf } from './guard.js';
import { dryRunOnly, type StageContext } from './stage-context.js';

const PAUSED = 'ran with the pause image, and without its commands, health probes and host access';

const CONTAINER_FIELDS = ['name', 'resources', 'resizePolicy', 'restartPolicy'];
const HOST_FIELDS = [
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
  const operated = connection.addons.workloadKindOf(object);
  if (operated) {
    // Fewer replicas could change what the operator does, so such a workload runs whole or not at all.
    const total = podTotalOf(preview, operated);
    if (total > Math.max(budget.pods, 1)) return { ...dryRunOnly('it would pass the cap on pods'), isCapped: true };
    budget.pods -= total;
    // There, an admission policy swaps the images of the operator's pods.
    return connection.cluster.capabilities.images === 'pause' ? { note: PAUSED } : {};
  }
  const why = guardByContent(resource, preview);
  if (why || !templateOf(object)) return why ? dryRunOnly(why) : {};

  const { capabilities } = connection.cluster;
  const isPaused = capabilities.images === 'pause';
  const sent = isPaused ? withPauseImages(object, capabilities) : undefined;
  const note = isPaused ? PAUSED : undefined;
  const nodes = 1 + cleaner.countOf('Node');
  const wanted = resource.kind === 'DaemonSet' ? nodes : mostPodsOf(preview);
  const allowed = Math.min(wanted, Math.max(budget.pods, 1));
  budget.pods -= allowed;
  if (allowed === wanted) return { sent, note };
  if (resource.kind === 'DaemonSet') return { ...dryRunOnly('it would pass the cap on pods'), isCapped: true };
  const capped = `was capped at ${allowed} of its ${wanted} pods`;
  return {
    sent: withValue(sent ?? object, scalePathOf(object), allowed),
    note: note ? `${note}, and ${capped}` : capped,
    isCapped: true,
  };
}

/** The workload with the pause image in each container, and with only what bears on scheduling. */
function withPauseImages(workload: Fields, { pauseImage }: Capabilities): Fields {
  const template = templateOf(workload);
  if (!template) return workload;
  const { spec, path } = template;
  const paused = (container: unknown): Fields => ({
    ...Object.fromEntries(Object.entries(fieldsAt(container)).filter(([key]) => CONTAINER_FIELDS.includes(key))),
    image: pauseImage,
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  });
  const sanitized = {
    ...Object.fromEntries(Object.entries(spec).filter(([key]) => !HOST_FIELDS.includes(key))),
    // Enough for the strictest Pod Security level, which the original has already passed.
    securityContext: { runAsNonRoot: true, runAsUser: 65535, seccompProfile: { type: 'RuntimeDefault' } },
    // The pause image never exits, so only a sidecar can stay an init container.
    initContainers: listAt(spec, 'initContainers')
      .filter((each) => at(each, 'restartPolicy') === 'Always')
      .map(paused),
    containers: listAt(spec, 'containers').map(paused),
    volumes: listAt(spec, 'volumes').filter((volume) => at(volume, 'persistentVolumeClaim')),
    dnsPolicy: spec.dnsPolicy === 'ClusterFirstWithHostNet' ? undefined : spec.dnsPolicy,
  };
  return withValue(workload, [...path, 'spec'], sanitized);
}

// Ports that are named and not declared. Only a kubelet, a proxy or an ingress controller would ever look them up.
import { at, listAt, type Path, stringAt, walk } from '../../base/json.js';
import { containersOf, templateOf } from '../../model/kube/workloads.js';
import { backendsOf } from '../references.js';
import { listed } from './names.js';
import { describe, faultAt, hasPlaceholder, isWhole, type Known, type Made, type PageObjects } from './page-objects.js';
import { podSelectorsOf, selects } from './pod-selectors.js';
import type { Suspicion } from './suspicion.js';

const HANDLERS: Path[] = [
  ['livenessProbe'],
  ['readinessProbe'],
  ['startupProbe'],
  ['lifecycle', 'postStart'],
  ['lifecycle', 'preStop'],
];

const namesOf = (ports: unknown[]): string[] => ports.flatMap((port) => stringAt(port, 'name') ?? []);
const protocolOf = (port: unknown): string => stringAt(port, 'protocol') ?? 'TCP';

export function unknownPorts(from: Made, page: PageObjects): Suspicion[] {
  if (page.journal.mayChange(from.name)) return [];
  return [
    ...ofHandlers(from),
    ...ofSelectedPods(from, page),
    ...(from.kind === 'Ingress' ? ofBackends(from, page) : []),
  ]
    .filter(({ path }) => !hasPlaceholder(from.origin, path))
    .filter(({ path }) => !page.journal.mayAdd(from.origin.manifest, 'name', at(from.object, ...path)))
    .map(({ path, message }) => ({ fault: faultAt(from, path, 'unknown-port', message) }));
}

interface Unknown {
  path: Path;
  message: string;
}

/** A kubelet looks for a handler's port in the handler's own container only. */
function ofHandlers(from: Made): Unknown[] {
  const template = templateOf(from.object);
  if (!template) return [];
  const containers = ['initContainers', 'containers'].flatMap((list) =>
    listAt(template.spec, list).map((_, index): Path => [...template.path, 'spec', list, index]),
  );
  return containers
    .filter((container) => isWhole(from, [...container, 'ports']))
    .flatMap((container) => {
      const names = namesOf(listAt(from.object, ...container, 'ports'));
      const owner = `container ${stringAt(from.object, ...container, 'name')}`;
      return HANDLERS.flatMap((handler) =>
        ['httpGet', 'tcpSocket'].flatMap((action) => {
          const path = [...container, ...handler, action, 'port'];
          const name = stringAt(from.object, ...path);
          if (!name || names.includes(name)) return [];
          const message = `the ${handler.at(-1)} of ${owner} uses the port \`${name}\`, and its named ports are: ${listed(names)}`;
          return [{ path, message }];
        }),
      );
    });
}

/** A Service's `targetPort`, and the ports on which a NetworkPolicy lets traffic in. */
function ofSelectedPods(from: Made, page: PageObjects): Unknown[] {
  const uses = [...walk(from.object.spec, ['spec'])].filter(
    ([path, value]) =>
      typeof value === 'string' && (path.at(-1) === 'targetPort' || (path[1] === 'ingress' && path.at(-1) === 'port')),
  );
  const selector = uses.length > 0 && podSelectorsOf(from).find(({ isPeer }) => !isPeer);
  if (!selector || selector.terms.length === 0) return [];
  const selected = page.all.filter((each) => selects(selector, from, each));
  const workloads = selected.filter((each): each is Made => showsAllPorts(each) && !page.journal.mayChange(each.name));
  const [first] = workloads;
  if (!first || workloads.length < selected.length) return [];
  const ports = workloads
    .flatMap(({ object }) => containersOf(templateOf(object)?.spec))
    .flatMap((container) => listAt(container, 'ports'));
  return uses.flatMap(([path, name]) => {
    const protocol = protocolOf(at(from.object, ...path.slice(0, -1)));
    const names = namesOf(ports.filter((port) => protocolOf(port) === protocol));
    if (names.includes(String(name))) return [];
    const message = `the pods of ${describe(first)} have no ${protocol} port \`${name}\`; their named ports are: ${listed(names)}`;
    return [{ path, message }];
  });
}

function showsAllPorts(each: Known): boolean {
  const template = templateOf(each.object);
  if (!template || !isWhole(each)) return false;
  // An injected sidecar brings ports of its own.
  const isInjected = [...walk(template.metadata)].some(([path]) => /inject|sidecar/.test(String(path.at(-1))));
  return !isInjected && !each.origin.placeholders.some((path) => path.includes('ports'));
}

function ofBackends(from: Made, page: PageObjects): Unknown[] {
  return backendsOf(from.object).flatMap((backend) => {
    const name = stringAt(from.object, ...backend, 'name') ?? '';
    const field = stringAt(from.object, ...backend, 'port', 'name') ? 'name' : 'number';
    const wanted = at(from.object, ...backend, 'port', field);
    const services = page.inForce(page.named('Service', name, from), from);
    const shown = services.filter(
      (each): each is Made => at(each.object, 'spec', 'type') !== 'ExternalName' && isWhole(each, ['spec', 'ports']),
    );
    const [service] = shown;
    // With this name, the AWS Load Balancer Controller takes the backend from an annotation.
    if (!service || shown.length < services.length || page.journal.mayChange(name) || wanted === 'use-annotation')
      return [];
    const ports = shown.flatMap(({ object }) => listAt(object, 'spec', 'ports'));
    const has = field === 'name' ? namesOf(ports) : ports.map((port) => String(at(port, 'port')));
    // Some controllers also take the number of a Service's target port for its port.
    const isTarget = field === 'number' && ports.some((port) => at(port, 'targetPort') === wanted);
    if (isTarget || has.includes(String(wanted))) return [];
    const message = `${describe(service)} has no port \`${wanted}\`; its ${field === 'name' ? 'named ' : ''}ports are: ${listed(has)}`;
    return [{ path: [...backend, 'port', field], message }];
  });
}

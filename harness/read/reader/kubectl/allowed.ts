// What of a page's command may reach kubectl. Verbs and flags are allowed by name, since kubectl has many ways to
// read a file, connect or start a program, and several spellings for each.
import { flagOf, type Kubectl, valuesOf } from './parse.js';

/** `sends` takes manifests, `generates` makes an object from its flags, and the others work on objects that exist. */
export type Effect = 'sends' | 'generates' | 'changes' | 'reads';

const list = (text: string): string[] => text.trim().split(/\s*,\s*/);

const VERBS: Record<Effect, string[]> = {
  sends: list('apply, create, replace'),
  generates: list(`
    run, create clusterrole, create clusterrolebinding, create configmap, create cronjob, create deployment,
    create ingress, create job, create namespace, create poddisruptionbudget, create priorityclass, create quota,
    create role, create rolebinding, create secret docker-registry, create secret generic, create secret tls,
    create service clusterip, create service externalname, create service loadbalancer, create service nodeport,
    create serviceaccount`),
  changes: list(`
    annotate, autoscale, cordon, delete, drain, expose, label, patch, rollout pause, rollout restart, rollout resume,
    rollout undo, scale, set env, set image, set resources, set selector, set serviceaccount, set subject, taint,
    uncordon`),
  // The last four only group other verbs, so kubectl is left to complain of the word after them.
  reads: list(`
    attach, auth can-i, describe, events, exec, get, logs, port-forward, rollout history, rollout status, wait, create token,
    create secret, create service, rollout, set`),
};

/** These change a cluster, but only through an editor, an image or an identity. */
const NEVER_RUN = list(`
  apply edit-last-applied, apply set-last-applied, auth reconcile, certificate approve, certificate deny, debug, edit`);

/** None takes a path, an address to dial, an identity or a program. */
const PASSED = list(`
  address, aggregation-rule, all, all-containers, all-namespaces, all-pods, allow-missing-template-keys, annotation,
  annotations, append-hash, audience, cascade, chunk-size, class, cluster-ip, clusterip, clusterrole, command, container,
  containers, cpu, cpu-percent, current-replicas, default-backend, delete-emptydir-data, description,
  disable-eviction, docker-email, docker-password, docker-server, docker-username, dry-run, duration, env, expose, external-ip,
  external-name, field-manager, field-selector, follow, for, force, force-conflicts, from, from-literal,
  global-default, grace-period, group, hard, ignore-daemonsets, ignore-errors, ignore-not-found, image,
  image-pull-policy, keys, label-columns, labels, limit-bytes, limits, list, load-balancer-ip, local, max,
  max-log-requests, max-unavailable, memory, min, min-available, name, no-headers, node-port, non-resource-url, now,
  output-watch-events, override-type, overrides, overwrite, patch, pod-running-timeout, pod-selector, port,
  preemption-policy, prefix, previous, privileged, protocol, quiet, replicas, requests, resolve, resource,
  resource-name, resource-version, restart, revision, role, rule, save-config, schedule, scopes, selector,
  server-print, server-side, serviceaccount, session-affinity, show-events, show-kind, show-labels,
  show-managed-fields, since, since-time, skip-wait-for-delete-timeout, sort-by, subresource, tail, target-port, tcp,
  timeout, timestamps, to-revision, type, types, validate, value, verb, wait, watch, watch-only`);

/** These name files, and copies are put in their place. */
export const DATA_FILE_FLAGS = list('from-file, from-env-file, cert, key');
const COPIED = [...DATA_FILE_FLAGS, ...list('filename, kustomize, patch-file, recursive')];

/** These choose the reader's cluster, or concern their terminal or objects that are not the example's. */
const LEFT_OUT = list(`
  attach, cluster, context, detach-keys, insecure-skip-tls-verify, interactive, kubeconfig, leave-stdin-open, namespace,
  openapi-patch, output, prune, prune-allowlist, record, request-timeout, rm, server, stdin, template, token, tty,
  user, v`);

/** Templates can spin, and several formats read a file. */
const PLAIN_OUTPUT = /^(?:(?!.*(?:template|jsonpath))[a-z]+|(?:jsonpath|custom-columns)=[^$<]+)$/;

export const effectOf = (verb: string): Effect | undefined =>
  (Object.keys(VERBS) as Effect[]).find((effect) => VERBS[effect].includes(verb));

export const isNeverRun = (verb: string): boolean => NEVER_RUN.includes(verb);

export const namesFiles = ({ flags }: Kubectl): boolean => COPIED.some((name) => flags.has(name));

/** The first flag that kubectl takes and docprobe does not. */
export const barredFlagOf = ({ flags }: Kubectl): string | undefined =>
  [...flags.keys()].find((name) => ![PASSED, COPIED, LEFT_OUT].some((names) => names.includes(name)));

/** The allowed flags as `--name=value`, in which no value can be read as another flag. */
export function rebuiltFlags(kubectl: Kubectl, except: string[] = []): string[] {
  const { verb, flags } = kubectl;
  const isPassed = (name: string): boolean =>
    PASSED.includes(name) ||
    (name === 'output' && PLAIN_OUTPUT.test(flagOf(kubectl, name) ?? '')) ||
    // Elsewhere this is the global flag, which picks an identity.
    (name === 'user' && /^(?:create (?:cluster)?rolebinding|set subject)$/.test(verb));
  return [...flags]
    .filter(([name]) => isPassed(name) && !except.includes(name))
    .flatMap(([name, values]) =>
      (name === 'output' ? values.slice(-1) : values).map(
        (value) => `--${name}${value === undefined ? '' : `=${value}`}`,
      ),
    );
}

/** These are left out of a run, and yet kubectl refuses some uses of them. A check ends before they have any effect. */
const USAGE = list('attach, rm, stdin, tty, prune, selector, all');

/** The flags for a check of the command's usage, if it has one that is otherwise left out. */
export function usageFlags(kubectl: Kubectl): string[] | undefined {
  const output = flagOf(kubectl, 'output') ?? '';
  // A template is parsed, and in a check meets no object.
  if (kubectl.verb === 'get' && /^go-template=[^<]+$/.test(output)) return [`--output=${output}`];
  if (!kubectl.flags.has('rm') && !kubectl.flags.has('prune')) return undefined;
  return USAGE.flatMap((name) => valuesOf(kubectl, name).map((value) => `--${name}=${value}`));
}

import type { Rule } from './rule.js';

/** What can be wrong between the objects of a page, each of which the API server accepts. */
export const linkRules = {
  'selects-no-pod': {
    title: 'it selects no pod',
    cause:
      'The selector of a Service, PodDisruptionBudget or NetworkPolicy misses the pods of the workload that it is plainly meant for.',
    remedy: "Select the labels of the workload's pod template, in the workload's namespace.",
  },
  'unknown-port': {
    title: 'no such port',
    cause:
      'A probe, a lifecycle hook, a Service, a NetworkPolicy or an Ingress names a port that its container or Service on the page lacks.',
    remedy: 'Declare the port under that name, or use one that the message lists.',
  },
  'missing-key': {
    title: 'no such key',
    cause:
      'A pod reads a key that the ConfigMap or Secret on the page lacks, so its container cannot start. A `subPath` that is no key mounts an empty folder, which is a warning.',
    remedy: 'Add the key, use one that the message lists, or mark the reference `optional`.',
  },
  'wrong-reference': {
    title: 'a reference misses',
    cause:
      'An object refers to one that does not exist, and the page has what was meant: under a near name, as another kind, or in another namespace.',
    remedy: 'Make the name, the kind and the namespace agree.',
  },
  'claim-unbound': {
    title: 'the claim does not bind',
    cause:
      'A PersistentVolumeClaim does not fit the PersistentVolume that the page makes for it: in class, size, access modes, volume mode or labels.',
    remedy: 'Make the marked field agree with the volume.',
  },
  'grants-nothing': {
    title: 'it grants nothing',
    cause:
      'An RBAC rule puts a resource in an API group that does not serve it, or a binding misses the role or the ServiceAccount that the page makes for it.',
    remedy: 'Use the group, kind, name or namespace that the message gives.',
  },
  'access-differs': {
    title: 'RBAC answers otherwise',
    cause:
      'The page shows `yes` or `no` after `kubectl auth can-i --as`, and its own roles and bindings give the other.',
    remedy: "Mend the role's rules, the binding or the command's namespace, or else the answer that is shown.",
  },
  'policy-error': {
    title: "the page's policy errs",
    cause:
      "An expression of the page's ValidatingAdmissionPolicy cannot be evaluated on this example, and so denies it. Most often it reads a field that is absent.",
    remedy: 'Guard the field with `has()`, or read it with `.?field.orValue(…)`.',
  },
  'policy-denial': {
    title: "the page's policy denies it",
    cause: "The page's ValidatingAdmissionPolicy denies this example. That is often the lesson, so this is a warning.",
    remedy: 'Put `expect rejected` before the block if it is meant. Otherwise mend the example or the policy.',
  },
} satisfies Record<string, Rule>;

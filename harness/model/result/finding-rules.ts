import { commandRules } from './command-rules.js';
import type { Rule } from './rule.js';

/** What can be wrong with an example. */
export const findingRules = {
  'yaml-syntax': {
    title: 'YAML does not parse',
    cause: 'The block is not valid YAML, or repeats a key.',
    remedy: 'Mend the marked line. Indent with spaces, and quote a value that holds `: `.',
  },
  'embedded-syntax': {
    title: 'a file in a ConfigMap does not parse',
    cause: 'A key of a ConfigMap is named as a JSON or YAML file, and its text is not valid. This is a warning.',
    remedy: 'Mend the text, or rename the key if its reader takes another format.',
  },
  'non-breaking-space': {
    title: 'a non-breaking space',
    cause:
      'A space that looks ordinary, or has no width, is another character, which YAML and shells do not take for one. It often comes from a word processor or a web page.',
    remedy: 'Type the space again.',
  },
  'file-missing': {
    title: 'a file is missing',
    cause:
      'The page applies or includes a file that is not in the repository, though it links to it, a near name exists, its folder holds other manifests, or the page saved it under another letter case. Or an include names lines or a section that its file lacks. A script or a `make` target that is gone is a warning.',
    remedy: 'Correct the path, or add the file.',
  },
  'file-unreadable': {
    title: 'a file cannot be read',
    cause: 'A file that the page applies is binary, or may not be read.',
    remedy: 'Save it as text, and check its permissions.',
  },
  'node-overfull': {
    title: 'a node is overfull',
    cause:
      "A scheduler has put pods on one of the page's own nodes that together ask for more than it has. A kubelet would refuse the last.",
    remedy: 'That is a fault of the scheduler. Report it, with the page that `repro` was given.',
  },
  'over-limit': {
    title: 'over a limit',
    cause: 'The block is past a limit on size or objects, or its YAML on depth or aliases. docs/limits.md lists them.',
    remedy: 'Split it, or put a `skip` directive before it.',
  },
  'bad-directive': {
    title: 'a faulty directive',
    cause: 'A `docprobe:` comment is unknown, lacks something, or refers to an id that the page does not have.',
    remedy: 'Write it as the message says.',
  },
  'kind-not-served': {
    title: 'kind not served',
    cause:
      'The cluster has the API group but not this version or kind, the group has been removed or misspelt, or `apiVersion` or `kind` is missing.',
    remedy: 'Use the version that the message names. `docprobe fix` can do it.',
  },
  'apply-needs-name': {
    title: 'apply needs a name',
    cause: '`kubectl apply` is given an object with only `generateName`.',
    remedy: 'Use `kubectl create`, or give a name.',
  },
  'unknown-field': {
    title: 'unknown field',
    cause: 'The kind has no such field, or not at this depth.',
    remedy: 'Rename, move or remove it. `docprobe fix` mends a near miss.',
  },
  'dropped-field': {
    title: 'the server drops a field',
    cause: 'A key is empty, and a field that it requires stands below it, one level too far out. This is a warning.',
    remedy: 'Indent the field, or remove the empty key.',
  },
  'wrong-type': {
    title: 'wrong type',
    cause: 'A value is not of the type of its field. YAML reads a bare `yes`, `on` or `2` as a boolean or a number.',
    remedy: 'Quote strings, and use the unit or encoding that the field takes.',
  },
  'invalid-field': {
    title: 'invalid field',
    cause: 'The API server found a value invalid, or a required field missing.',
    remedy: 'Follow the quoted message.',
  },
  denied: {
    title: 'denied',
    cause:
      'Admission refused the object: a webhook, a quota, a limit range, Pod Security, or a PriorityClass that does not exist.',
    remedy: 'Follow the quoted message. Define on the page what the object refers to.',
  },
  'pods-refused': {
    title: 'its pods are refused',
    cause: 'The workload is accepted, but the server refuses the pods that its controller makes.',
    remedy: 'Mend the pod template as the quoted message says.',
  },
  unschedulable: {
    title: 'no node fits',
    cause: 'The scheduler found no node, even among added ones with the labels and the size that the pod asks for.',
    remedy: 'Check the selector, the affinity and the tolerations against the nodes that the page sets up.',
  },
  'wrong-scheduler': {
    title: 'the wrong scheduler',
    cause:
      "The pod carries one scheduler's settings and is placed by another, which ignores them, or its `schedulerName` is misspelt.",
    remedy: 'Set `schedulerName`. `docprobe fix` adds an omitted one.',
  },
  'partly-running': {
    title: 'some pods wait',
    cause: 'A gang runs at its minimum, or a DaemonSet on some nodes, while other pods wait. This is a warning.',
    remedy: 'None, if that is meant.',
  },
  'container-failed': {
    title: 'a container failed',
    cause:
      "A kubelet would refuse the container's image name or user or, with `--run-images`, the image could not be pulled, or the container crashed.",
    remedy: 'Check the image, its command and its memory limit.',
  },
  expectation: {
    title: 'not as expected',
    cause: 'An `expect` directive does not hold.',
    remedy: 'Mend the example, or the directive.',
  },
  'scheduler-crash': {
    title: 'it crashes the scheduler',
    cause: 'A scheduler panicked during this example, on two fresh clusters.',
    remedy: 'Report the quoted log to the scheduler, and change the example or skip it.',
  },
  ...commandRules,
} satisfies Record<string, Rule>;

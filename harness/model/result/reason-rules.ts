import type { Rule } from './rule.js';

/** Why an example can go without a verdict. */
export const reasonRules = {
  sketch: {
    title: 'placeholders',
    cause: 'The block has placeholders or an ellipsis, and could be sent only with fields added or taken away.',
    remedy: 'None is needed. Use real values to have it run.',
  },
  excerpt: {
    title: 'part of an object',
    cause: 'A fragment or a partial object was stopped only by something that it leaves out.',
    remedy: 'None is needed. Show the whole object to have it run.',
  },
  'no-host': {
    title: 'YAML of no known kind',
    cause: 'The YAML has no `kind`, and its fields match no kind of the cluster closely enough to be tried in one.',
    remedy: 'If it is a piece of a custom resource, give the CRD with `--crds`.',
  },
  'helm-values': {
    title: 'Helm values',
    cause: 'The text before the block speaks of Helm or a values file.',
    remedy: 'None is needed.',
  },
  template: {
    title: 'a template',
    cause: 'The block has lines of Helm or another template language.',
    remedy: 'None is needed.',
  },
  output: {
    title: 'output',
    cause: 'The block is what a command printed, or has fields that only a server writes.',
    remedy: 'None is needed. `docprobe repro` tries such output.',
  },
  'not-a-manifest': {
    title: 'not a manifest',
    cause: 'The block holds something other than a Kubernetes object.',
    remedy: 'None is needed.',
  },
  'unknown-api': {
    title: 'CRD not installed',
    cause: 'The cluster does not serve the API group or the kind.',
    remedy: 'Run `docprobe lock`, or give its CRDs with `--crds`.',
  },
  'unknown-scheduler': {
    title: 'another scheduler',
    cause: 'The pod was accepted, but it is for a scheduler, plugin or node pool that the cluster does not have.',
    remedy: 'None is needed.',
  },
  'not-in-environment': {
    title: 'needs another environment',
    cause:
      'The example needs something that this cluster lacks, such as a device driver, added nodes, webhooks or a range of addresses.',
    remedy: 'See the message, and docs/environments.md.',
  },
  prerequisite: {
    title: 'its prerequisite fails',
    cause: 'A block that the example depends on is refused, or cannot be tried.',
    remedy: 'Mend that block.',
  },
  'no-target': {
    title: 'its object is not on the page',
    cause: 'The command names an object that neither the page nor the install makes.',
    remedy: 'Define the object on the page, or in `setup` in the config.',
  },
  'needs-container': {
    title: 'needs a container',
    cause: 'The command reads a log, enters a container, or waits for what only a container could do.',
    remedy: 'None is needed. `--env k3s --run-images` runs containers.',
  },
  'not-reached': {
    title: 'in a branch',
    cause: 'The command runs only if an earlier one fails, and the page has already made its object.',
    remedy: 'None is needed.',
  },
  'no-answer': {
    title: 'no answer',
    cause: 'The pod was accepted, and no scheduler placed or refused it, as behind a scheduling gate.',
    remedy: 'If it is meant to wait, say so with an `expect` directive.',
  },
  'too-long': {
    title: 'it would take too long',
    cause: 'What the example expects may come only after the longest time that docprobe waits.',
    remedy: "Shorten the directive's `within`, or the setting that delays it, such as a minimum runtime.",
  },
  'too-large': {
    title: 'its files are too large',
    cause: 'A file, or all the files of its page together, are past a limit on size. docs/limits.md lists them.',
    remedy: 'Split the page or the file.',
  },
  'pod-cap': {
    title: 'too many pods',
    cause: 'The example cannot run within the cap on pods.',
    remedy: 'Use fewer pods.',
  },
  'remote-file': {
    title: 'applies a URL',
    cause:
      'The command applies a URL that no lock pins. An include by URL, and a remote base of a kustomization, are never pinned.',
    remedy: "Run `docprobe lock`. Map your own site's URLs to the repository with `urls` in the config.",
  },
  'remote-install': {
    title: 'installs a project',
    cause:
      'The command applies a pinned manifest that has CRDs. Those serve every page, and so do its objects that a command changes.',
    remedy: 'None is needed.',
  },
  'catalog-crd': {
    title: "doubted by the catalogue's CRD",
    cause:
      "The CRD is the public catalogue's, or the pages install several versions of it, so its version is a guess, and the fault is only a warning.",
    remedy: 'Read the warning. For a verdict, list the right version of the CRD under `crds`.',
  },
  'readers-file': {
    title: "the reader's own file",
    cause: 'The command applies a file that is not in the repository, with no sign that it should be.',
    remedy: 'If the page shows the file, name it in the text before its block.',
  },
  'outside-root': {
    title: 'outside the root',
    cause: 'The path, or a symbolic link on it, leads out of the root.',
    remedy: 'Move the file, or set `--root`.',
  },
  'ignored-file': {
    title: 'a file that git ignores',
    cause:
      'The page names a file that git ignores or, in `repro`, does not track. Such a file may be private, so it is not read.',
    remedy: 'Add the file to git. If it is generated, name it or its folder in the command, or in `pages`.',
  },
  'unsupported-command': {
    title: 'a command that is not run',
    cause:
      'The command needs a shell, an editor or a plugin, or has a flag that could reach outside the cluster. docs/examples.md says what is run.',
    remedy: 'Apply a file, a heredoc or a kustomization to have it tried.',
  },
  'other-chart': {
    title: 'a chart from elsewhere',
    cause: 'The helm command installs a chart, or a version of one, that is neither in the repository nor pinned.',
    remedy: 'Run `docprobe lock`. The page must give the URL, as in `helm repo add`.',
  },
  unreadable: {
    title: 'a bug in docprobe',
    cause:
      "The result is inconclusive: the block raised an exception in docprobe's own code. The other examples still run.",
    remedy: 'Report it, with the block and the stack that `--verbose` prints.',
  },
  unrecognized: {
    title: 'no longer an example',
    cause:
      'In a comparison, the lines of an example are still on the page, but no longer read as one: a fence, its label, a verb or a flag is lost or mistyped.',
    remedy: 'Mend it. If it is no longer meant to be applied, put a `skip` directive before it.',
  },
  'page-unreadable': {
    title: 'its page could not be read',
    cause:
      'The result is inconclusive: the page is past a limit on its size or nesting. The other pages are still tried.',
    remedy: 'Split the page, or add it to `exclude`.',
  },
  'newer-crd': {
    title: 'newer than the programs',
    cause:
      "The example uses a field or value that the project's own CRDs or Go types have, and that the running programs do not know, so what they made of it proves nothing.",
    remedy:
      'Give programs that are built from the same source with `--bin-dir`, or raise `versions` once it is released.',
  },
  'crd-conflict': {
    title: 'the programs cannot use these CRDs',
    cause:
      "The result is inconclusive: with the project's CRDs in place of their own, the running programs cannot place a pod. Only the schema was checked.",
    remedy: 'Give programs that match the CRDs, with `--bin-dir` or `versions`, or take those CRDs out of `crds`.',
  },
  directive: {
    title: 'a skip directive',
    cause: 'A `skip` directive stands before the block.',
    remedy: 'Remove the directive.',
  },
  proposal: {
    title: 'a design proposal',
    cause: 'The page is a design proposal, which shows what is not built yet, so its findings are warnings.',
    remedy: 'None is needed. `proposals` in the config says which pages are proposals.',
  },
  'counter-example': {
    title: 'shown as wrong',
    cause: 'The text calls the block invalid or outdated, so its findings are warnings.',
    remedy: 'None is needed. An `expect rejected` directive proves that it fails for the reason given.',
  },
  waived: {
    title: 'waived by the config',
    cause: 'The example failed only rules that the config rates as `warning` or `off`.',
    remedy: 'Mend it, or take the rule out of `rules`.',
  },
  interrupted: {
    title: 'interrupted',
    cause: 'The result is inconclusive: `check` was stopped, as by Ctrl-C, before it came to the example.',
    remedy: 'Run again.',
  },
  'cluster-failed': {
    title: 'the cluster failed',
    cause:
      'The result is inconclusive: a process died or a wait timed out, on two clusters. This says nothing about the page.',
    remedy: 'Run again. If it recurs, the message says what was last seen.',
  },
} satisfies Record<string, Rule>;

// The objects that a command sends: from files, from a kustomization, or from what kubectl itself prints.

import type { KubectlCommand, Sending } from '../commands.js';
import { type Content, emptyContent, joinContents, skipped } from '../example.js';
import { readKustomization } from '../kustomize/read.js';
import { unwrapped } from '../shell/programs.js';
import type { Sources } from '../shell/sources.js';
import { barredFlagOf, effectOf } from './allowed.js';
import { readGenerator } from './generator.js';
import { flagOf, type Kubectl, parseKubectl, valuesOf } from './parse.js';
import { withPlainBlanks } from './vague.js';

/** What `apply`, `create`, `replace` and the generators come to. */
export function readSent(kubectl: Kubectl, command: KubectlCommand, sources: Sources): Content {
  const { verb, namespace } = command;
  const sending: Sending = {
    verb: verb === 'apply' || verb === 'replace' ? 'apply' : 'create',
    namespace,
    isDefault: kubectl.hasContextNamespace,
  };
  if (effectOf(verb) === 'generates')
    return { ...readGenerator(kubectl, sending, sources), kubectl: { ...command, effect: 'generates' } };
  const folder = flagOf(kubectl, 'kustomize');
  const content = folder
    ? readKustomization(folder, sending, sources)
    : ((flagOf(kubectl, 'filename') === '-' ? readPiped(sending, sources) : undefined) ??
      readFilenames(kubectl, sending, sources));
  return { ...content, kubectl: command };
}

export function readFilenames(kubectl: Kubectl, sending: Sending, sources: Sources): Content {
  if (kubectl.flags.has('kustomize'))
    return skipped('', 'unsupported-command', 'a kustomization is built only for `apply`, `create` and `replace`');
  const references = valuesOf(kubectl, 'filename').flatMap((value) => (/[{(]/.test(value) ? value : value.split(',')));
  const reading = { ...sending, recursive: flagOf(kubectl, 'recursive') === 'true' };
  if (references.length === 0) return emptyContent('');
  return joinContents(references.map((reference) => sources.manifests(reference, reading)));
}

/** Undefined unless the command before this one in the pipe prints objects that we can have it print. */
function readPiped(sending: Sending, sources: Sources): Content | undefined {
  const words = sources.pipeline.at(-2)?.words ?? [];
  const [program, verb, folder = '.', more] = unwrapped(words);
  if (program === 'kustomize' && verb === 'build' && !more) return readKustomization(folder, sending, sources);
  const kubectl = parseKubectl(words);
  if (kubectl?.verb === 'kustomize' && kubectl.flags.size === 0)
    return readKustomization(kubectl.operands[0] ?? '.', sending, sources);
  return kubectl && isPrinter(kubectl) ? readGenerator(withPlainBlanks(kubectl), sending, sources) : undefined;
}

/** Whether the command is a generator that only prints its object. */
export const isPrinter = (kubectl: Kubectl): boolean =>
  effectOf(kubectl.verb) === 'generates' &&
  ['dry-run', 'output'].every((name) => kubectl.flags.has(name)) &&
  !kubectl.flags.has('from') &&
  kubectl.unknownFlags.length === 0 &&
  !barredFlagOf(kubectl);

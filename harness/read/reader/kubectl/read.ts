// From a kubectl command to what is tried for it.

import { didYouMean, isTypo } from '../../../base/typos.js';
import { LIMITS } from '../../../model/source/limits.js';
import type { KubectlCommand } from '../commands.js';
import { type Content, emptyContent, faulty, joinContents, skipped } from '../example.js';
import { readKustomization } from '../kustomize/read.js';
import { PLACEHOLDER } from '../placeholders.js';
import type { Sources } from '../shell/sources.js';
import { barredFlagOf, effectOf, isNeverRun, namesFiles, rebuiltFlags, usageFlags } from './allowed.js';
import { flagOf, type Kubectl, valuesOf } from './parse.js';
import { labelPatch, readPatch } from './patch.js';
import { readFilenames, readSent } from './sent.js';
import { verbsBelow } from './table.js';
import { settingsOf, targetIn, targetsOf } from './targets.js';
import { hasBlankChange, isLoose, isVague, withPlainBlanks } from './vague.js';

/** A line of text may start with the word kubectl. No object is called any of these. */
const PROSE = /^(?:the|an|is|are|will|with|to|and|of)$/;

/** Undefined for a line that only mentions kubectl or asks it for help. */
export function readKubectl(parsed: Kubectl, sources: Sources): Content | undefined {
  const kubectl = withPlainBlanks(parsed);
  const { verb, operands, flags, unknownFlags } = kubectl;
  if (flags.has('help') || operands.length + flags.size + unknownFlags.length === 0) return undefined;
  if (flags.size === 0 && operands.length > 1 && operands.some((word) => PROSE.test(word))) return undefined;
  if (['', 'auth', 'config', 'top'].includes(verb)) return readUnknownVerb(kubectl, sources);

  const content = readKnownVerb(kubectl, sources);
  if (unknownFlags.length === 0 || kubectl.isInexact) return content;
  // Right after the verb, --help keeps the command from running, and kubectl still reads its flags.
  const command = { ...triedAs(kubectl, 'none'), flags: ['--help', ...unknownFlags.slice(0, 1)], operands: [] };
  const rest = content ?? aside(emptyContent(''));
  return {
    ...rest,
    printings: [],
    skip: rest.skip ?? notAllowed(unknownFlags.join(' ')).skip,
    kubectl: { ...command, trailing: undefined, namespace: undefined, takesFile: false, isLoose: true },
  };
}

const aside = (content: Content): Content => ({ ...content, isAside: true });

const notAllowed = (what: string): Content =>
  skipped('', 'unsupported-command', `docprobe does not let a page use ${what}`);

/** kubectl says the same of a typo as of a plugin that is not installed, so only the spelling tells them apart. */
function readUnknownVerb(
  { verb: parent, operands: [word = ''], isInexact }: Kubectl,
  { place }: Sources,
): Content | undefined {
  if (!/^[a-z][\w-]*$/.test(word) || ['help', 'options', 'alpha'].includes(word)) return undefined;
  // A plugin may well be one letter away from a verb of three, as `got` is.
  const isMeant = (verb: string): boolean =>
    isTypo(word, verb) && (verb.length > 3 || [...verb].every((letter) => word.includes(letter)));
  const meant = isInexact ? undefined : verbsBelow(parent).find(isMeant);
  if (!meant && parent !== '') return undefined;
  if (!meant) return skipped('', 'unsupported-command', `\`${word}\` is a plugin of kubectl, and no plugin is run`);
  const message = `kubectl has no command \`${word}\`${didYouMean(meant)}`;
  return faulty('', { rule: 'kubectl-refuses', message, brief: 'unknown command', place });
}

function readKnownVerb(kubectl: Kubectl, sources: Sources): Content | undefined {
  const { verb, flags } = kubectl;
  const effect = effectOf(verb);
  const folder = verb === 'kustomize' && flags.size === 0 ? kubectl.operands[0] : undefined;
  if (folder) return aside(readKustomization(folder, undefined, sources));
  if (!effect) return isNeverRun(verb) ? notAllowed(`\`kubectl ${verb}\``) : undefined;

  const isLocal =
    ['client', 'true'].includes(flagOf(kubectl, 'dry-run') ?? '') || flags.has('local') || flags.has('list');
  const changesNothing = effect === 'reads' || isLocal;
  const barred = barredFlagOf(kubectl);
  const command = triedAs(kubectl, 'none');
  const checked: Content = { ...emptyContent(''), kubectl: command };
  if (barred) {
    const content = {
      ...notAllowed(`--${barred}`),
      kubectl: { ...command, isLoose: true, review: accessReviewOf(kubectl) },
    };
    return changesNothing ? aside(content) : content;
  }
  const built = isLocal && flagOf(kubectl, 'kustomize');
  if (built) return aside({ ...readKustomization(built, undefined, sources), kubectl: command });
  if (isLocal) return aside({ ...checked, kubectl: { ...command, isLoose: command.isLoose || namesFiles(kubectl) } });
  if (effect === 'reads') return aside(onTargets(kubectl, triedAs(kubectl, effect), sources));
  if (effect === 'changes') return readChange(kubectl, sources);
  if (verb === 'create job' && flags.has('from'))
    return { ...checked, skip: { code: 'no-target', message: 'its CronJob is not stored here' } };
  return readSent(kubectl, triedAs(kubectl, 'sends'), sources);
}

function triedAs(kubectl: Kubectl, effect: KubectlCommand['effect']): KubectlCommand {
  const { verb, operands, trailing, flags } = kubectl;
  const takesFile = flags.has('filename') || flags.has('kustomize');
  const isSending = effectOf(verb) === 'sends';
  return {
    verb,
    effect,
    // Each object is sent by itself, so a selector would leave kubectl with nothing to do.
    flags: rebuiltFlags(kubectl, isSending ? ['selector', 'all'] : []),
    usage: usageFlags(kubectl),
    operands: isSending ? operands.filter((word) => !isVague(word)) : operands,
    trailing: isSending ? undefined : trailing,
    takesFile,
    namespace: flagOf(kubectl, 'namespace'),
    targets: [],
    isDryRun: flagOf(kubectl, 'dry-run') === 'server',
    isLoose: isLoose(kubectl) || flags.has('local'),
  };
}

/** What `auth can-i --as` asks. A blank, such as "$NS", could be any namespace or group. */
function accessReviewOf(kubectl: Kubectl): KubectlCommand['review'] {
  const [verb, resource] = kubectl.operands;
  const [user, groups] = [flagOf(kubectl, 'as'), valuesOf(kubectl, 'as-group')];
  const hasBlank = [...kubectl.operands, ...[...kubectl.flags.values()].flat()].some((word) =>
    PLACEHOLDER.test(word ?? ''),
  );
  if (kubectl.verb !== 'auth can-i' || !verb || !resource || !user || hasBlank) return undefined;
  const [type = '', name] = resource.split('/');
  return {
    user,
    groups,
    verb,
    type,
    name,
    subresource: flagOf(kubectl, 'subresource'),
    isEverywhere: kubectl.flags.has('all-namespaces'),
  };
}

function readChange(kubectl: Kubectl, sources: Sources): Content {
  const { verb } = kubectl;
  const command = triedAs(kubectl, 'changes');
  const untried = (content: Content): Content => ({
    ...content,
    kubectl: { ...command, effect: 'none', isLoose: true },
  });
  const settings = settingsOf(kubectl);
  const { patch, ...given } =
    verb === 'patch' ? readPatch(kubectl, sources.source, sources) : { ...emptyContent(''), patch: undefined };
  if (given.skip || given.faults.length > 0) return untried(given);

  const flags = patch?.file ? rebuiltFlags(kubectl, ['patch']) : command.flags;
  const hasBlankSetting = settings.length === 0 && /^(?:label|annotate|taint)$/.test(verb) && command.isLoose;
  if (hasBlankSetting || hasBlankChange(verb, settings, flags))
    return untried(skipped('', 'sketch', 'the command has placeholders'));
  const change = { ...command, flags, patch: verb === 'label' ? labelPatch(settings) : patch };
  const targeted = onTargets(kubectl, change, sources);
  return { ...targeted, ...joinContents([given, targeted]), printings: [] };
}

/** The command with the objects that it names, by its operands or by `-f`. */
function onTargets(kubectl: Kubectl, command: KubectlCommand, sources: Sources): Content {
  const read = command.takesFile ? readFilenames(kubectl, { verb: 'apply' }, sources) : emptyContent('');
  const targets = command.takesFile
    ? read.actions.flatMap(({ manifest }) => targetIn(manifest, settingsOf(kubectl)) ?? [])
    : targetsOf(kubectl);
  const isTooMany = targets.length > LIMITS.objectsPerExample;
  const message = `it names more than the limit of ${LIMITS.objectsPerExample} objects`;
  return {
    ...read,
    actions: [],
    // What a file holds is judged where the page applies it.
    faults: read.faults.filter(({ rule }) => rule !== 'yaml-syntax'),
    printings: [],
    skip: isTooMany ? { code: 'unsupported-command', message } : read.skip,
    kubectl: { ...command, targets: isTooMany ? [] : targets },
  };
}

// kubectl commands that name their object on the command line.
import type { Fields } from '../../data/json.js';
import { LIMITS } from '../../source/limits.js';
import type { Snippet } from '../../source/snippet.js';
import { type Action, type Change, type Content, emptyContent, skipped, type Taint, type Target } from '../example.js';
import { flagOf, type Kubectl, splitPair } from './kubectl.js';

/** Dots for more words, capitals for both a key and its value, or a word for a taint's effect. */
const SYNOPSIS = /^(?:\.{3}|…)$|^[A-Z][A-Z_\d]+=[A-Z][A-Z_\d]+(?::|$)|:(?:\w+_)?(?:effect|EFFECT)\w*-?$/;

const isSetting = (word: string): boolean => word.includes('=') || word.endsWith('-') || /:[A-Z]\w+$/.test(word);

/** `change` made to each object that the command names. */
export function onTargets(kubectl: Kubectl, change: Change): Content {
  const [first = '', ...others] = kubectl.positionals.filter((word) => !isSetting(word));
  const pairs = first.includes('/')
    ? [first, ...others].map((word) => word.split('/'))
    : others.map((name) => [first, name]);
  if (pairs.length === 0) {
    return skipped(
      '',
      'unsupported-command',
      'it picks objects by selector or --all, and only named objects are tried',
    );
  }
  if (pairs.length > LIMITS.objectsPerExample)
    return skipped('', 'unsupported-command', `it names more than the limit of ${LIMITS.objectsPerExample} objects`);
  const namespace = flagOf(kubectl, 'namespace');
  const targets = pairs.map(([type = '', name = '']): Target => ({ type, name, namespace }));
  return { ...emptyContent(''), actions: targets.map((target): Action => ({ ...change, target })) };
}

/** What label, annotate, taint, cordon, uncordon and delete do. Undefined for any other verb. */
export function readChange(kubectl: Kubectl): Content | undefined {
  const { verb, positionals } = kubectl;
  const settings = positionals.filter(isSetting);
  const isRemoval = (word: string): boolean => word.endsWith('-') && (verb === 'taint' || !word.includes('='));
  const [set, unset] = [
    settings.filter((word) => !isRemoval(word)),
    settings.filter(isRemoval).map((word) => word.slice(0, -1)),
  ];
  if (['label', 'annotate', 'taint'].includes(verb)) {
    if (settings.length === 0 && kubectl.flags.has('list')) return undefined;
    if (settings.length === 0 || positionals.some((word) => SYNOPSIS.test(word)))
      return skipped('', 'sketch', 'the command has placeholders');
  }
  switch (verb) {
    case 'label':
    case 'annotate': {
      const entries = Object.fromEntries([...set.map(splitPair), ...unset.map((key) => [key, null])]);
      const patch = { metadata: { [verb === 'label' ? 'labels' : 'annotations']: entries } };
      return onTargets(kubectl, { verb: 'patch', patchType: 'merge', patch });
    }
    case 'cordon':
    case 'uncordon': {
      const patch = { spec: { unschedulable: verb === 'cordon' } };
      return onTargets(
        { ...kubectl, positionals: ['node', ...positionals] },
        { verb: 'patch', patchType: 'merge', patch },
      );
    }
    case 'taint':
      return onTargets(kubectl, { verb: 'taint', add: set.map(taintOf), remove: unset.map(taintOf) });
    case 'delete':
      return onTargets(kubectl, { verb: 'remove' });
    default:
      return undefined;
  }
}

function taintOf(word: string): Taint {
  const [pair = '', effect] = word.split(':');
  const [key, value] = splitPair(pair);
  return { key, value: value || undefined, effect };
}

/** The object of a `kubectl create KIND NAME`, for the kinds that pods depend on and that get no stub. */
export function readGenerator(kubectl: Kubectl, source: Snippet): Content | undefined {
  const [type = '', name] = kubectl.positionals;
  const flag = (key: string): string | undefined => flagOf(kubectl, key);
  let object: Fields;
  if (['namespace', 'ns'].includes(type)) object = { apiVersion: 'v1', kind: 'Namespace' };
  else if (['quota', 'resourcequota'].includes(type)) {
    const hard = Object.fromEntries(flag('hard')?.split(',').map(splitPair) ?? []);
    object = { apiVersion: 'v1', kind: 'ResourceQuota', spec: { hard, scopes: flag('scopes')?.split(',') } };
  } else if (['priorityclass', 'pc'].includes(type)) {
    object = {
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      value: Number.isNaN(Number(flag('value') ?? 0)) ? flag('value') : Number(flag('value') ?? 0),
      globalDefault: flag('global-default') === 'true',
      preemptionPolicy: flag('preemption-policy'),
    };
  } else return undefined;
  const manifest = { snippet: source, value: { ...object, metadata: { name } }, elided: false };
  return { ...emptyContent(''), actions: [{ verb: 'create', manifest, namespace: flag('namespace') }] };
}

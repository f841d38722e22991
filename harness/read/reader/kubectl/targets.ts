// The objects that a command names, so that planning can put them in place first.
import { apiVersionOf, groupOf, kindOf, nameOf, namespaceOf } from '../../../model/kube/objects.js';
import type { Manifest } from '../../../model/source/manifest.js';
import type { Target } from '../commands.js';
import type { Kubectl } from './parse.js';

const ON_NODES = ['cordon', 'uncordon', 'drain'];
const ON_ONE_POD = ['logs', 'exec', 'attach', 'port-forward'];
const ON_NO_OBJECT = ['auth can-i', 'events', 'create secret', 'create service', 'rollout', 'set'];

const isSetting = (word: string): boolean => /=|-$|:[A-Z]\w+$|^(?:\.{3}|…)$/.test(word);

/** The operands that say what to change, such as `disk=ssd`, and not where. */
export function settingsOf({ verb, operands }: Kubectl): string[] {
  if (verb === 'set serviceaccount') return operands.slice(-1);
  const first = operands.findIndex(isSetting);
  return first < 0 || !/^(?:label|annotate|taint|set )/.test(verb) ? [] : operands.slice(first);
}

/** Empty where the operands are in no form that we know. A target that is picked by selector has no name. */
export function targetsOf(kubectl: Kubectl): Target[] {
  const { verb, operands } = kubectl;
  const settings = settingsOf(kubectl);
  const named = operands.slice(0, operands.length - settings.length);
  const [first = '', ...others] = named;
  const one = (word: string, implied: string): Target[] => {
    const [name = '', type = implied] = word.split('/').toReversed();
    return [{ type, name, operands }];
  };
  if (ON_NO_OBJECT.includes(verb)) return [];
  if (verb === 'create token') return one(first, 'serviceaccount');
  if (ON_ONE_POD.includes(verb)) return one(first, 'pod');
  if (ON_NODES.includes(verb))
    return others.length === 0 ? one(first, 'node') : named.map((name) => ({ type: 'node', name, operands: [name] }));
  if (verb === 'get' && named.length === 1 && /^[\w.,-]+$/.test(first)) return [{ type: first, name: '', operands }];
  if (first === '' || first.includes(',') || others.some((word) => word.includes('/') !== first.includes('/')))
    return [];

  const picks = first.includes('/') ? named.map((word) => [word]) : others.map((name) => [first, name]);
  return (picks.length > 0 ? picks : [[first]]).map((words) => {
    const [type = '', name = ''] = words.length > 1 ? words : (words[0]?.split('/') ?? []);
    return { type, name, operands: [...words, ...settings] };
  });
}

/** The object of a manifest that `-f` gives to a command such as `delete`. Undefined if it has no name. */
export function targetIn({ value }: Manifest, settings: string[]): Target | undefined {
  const [type, name] = [[kindOf(value), groupOf(apiVersionOf(value))].filter(Boolean).join('.'), nameOf(value)];
  if (![kindOf(value), name].every((word) => /^[\w<$]/.test(word))) return undefined;
  return { type, name, namespace: namespaceOf(value) || undefined, operands: [type.toLowerCase(), name, ...settings] };
}

// Which faults would not have been found without a CRD whose version is a guess.

import { at } from '../base/json.js';
import { KUBECTL } from '../model/kube/client-messages.js';
import { needsCrds } from '../model/kube/groups.js';
import type { APIResource } from '../model/kube/objects.js';
import { apiVersionOf, groupKindOf, groupOf, kindOf } from '../model/kube/objects.js';
import type { Fault } from '../model/result/fault.js';
import { locate } from '../model/source/manifest.js';
import type { Stage, Step } from '../plan/trial.js';
import { objectsOf } from '../plan/trial.js';
import { manifestsOf } from '../read/reader/example.js';

export function restsOnGuess(fault: Fault, { example, steps }: Stage, guessed: APIResource[]): boolean {
  if (guessed.length === 0 || example.faults.includes(fault)) return false;
  const manifests = manifestsOf(example);
  const culprit = manifests.findLast((manifest) => {
    const { file, line } = locate(manifest, []);
    return file === fault.place.file && line <= fault.place.line;
  });
  if (manifests.length === 0) {
    const isGuessed = ({ call }: Step): boolean =>
      guessed.some((each) => groupKindOf(each) === groupKindOf(at(call, 'resource')));
    const printed = example.printedObjects?.map(({ value }) => groupKindOf(value)) ?? [];
    const isOfUsage = KUBECTL.unknownFlag.pattern.test(fault.quote ?? '');
    return !isOfUsage && (steps.some(isGuessed) || guessed.some((each) => printed.includes(groupKindOf(each))));
  }
  const suspects = culprit ? [culprit] : manifests;
  // A fragment has the kind that it was wrapped in.
  const sent = objectsOf(steps.filter(({ origin }) => origin && suspects.includes(origin.manifest)));
  return [...suspects.map(({ value }) => value), ...sent].some((value) => {
    const group = groupOf(apiVersionOf(value));
    const matches = guessed.map((each) => [groupOf(each.apiVersion) === group, each.kind === kindOf(value)]);
    // A guessed kind also makes its namesakes, and the other kinds of its group, look misspelt.
    const isSuspect = fault.rule === 'kind-not-served' && needsCrds(group);
    return matches.some(([isGroup, isKind]) => (isSuspect ? isGroup || isKind : isGroup && isKind));
  });
}

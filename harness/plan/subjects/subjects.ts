// Turns an example's own actions into steps.

import { type Fields, fieldsAt, type Path, stringAt } from '../../base/json.js';
import { findKind } from '../../model/kube/discovery.js';
import { apiVersionOf, kindOf, nameOf } from '../../model/kube/objects.js';
import { locate, type Manifest } from '../../model/source/manifest.js';
import { type Action, type Example, needsCluster } from '../../read/reader/example.js';
import { operationsOf } from '../../read/reader/operations.js';
import { PLACEHOLDER } from '../../read/reader/placeholders.js';
import { changeParts, sentBy } from '../commands/subjects.js';
import type { ClusterSnapshot, Stage } from '../trial.js';
import { fragmentPart } from './fragment.js';
import { HAS_PLACEHOLDERS, objectPart, type Part } from './object.js';
import { unserved } from './unserved-kind.js';
import type { PageKinds } from './wrapper.js';

/** The example's stage with nothing around it yet. */
export function subjectsOf(example: Example, snapshot: ClusterSnapshot, pageKinds: () => PageKinds): Stage {
  const { kubectl } = example;
  const parts = (needsCluster(example) ? operationsOf(example) : []).flatMap((operation): Part[] => {
    if (operation.is === 'send') return [manifestPart(operation, snapshot, pageKinds)];
    return operation.is === 'change' ? changeParts(operation.command, snapshot.discovery) : [];
  });
  const steps = parts.flatMap((part) => part.steps ?? []).map((step) => sentBy(kubectl, step));
  return {
    example,
    steps,
    faults: [...example.faults, ...parts.flatMap((part) => part.fault ?? [])],
    skip: example.skip ?? parts.find((part) => part.skip)?.skip,
    supplied: [...new Set(parts.flatMap((part) => part.supplied ?? []))],
    wrapper: parts.find((part) => part.wrapper)?.wrapper,
  };
}

export function manifestPart(action: Action, snapshot: ClusterSnapshot, pageKinds: () => PageKinds): Part {
  const { manifest, verb } = action;
  const { value } = manifest;
  const [apiVersion, kindName] = [apiVersionOf(value), kindOf(value)];

  const config = configPart(fieldsAt(value), manifest, [], snapshot);
  if (config) return config;
  if (!apiVersion || !kindName) return fragmentPart(action, snapshot, pageKinds());
  const kind = findKind(snapshot.discovery, apiVersion, kindName);
  if (!kind) return unserved(manifest, snapshot);
  if (verb === 'apply' && !nameOf(value) && stringAt(value, 'metadata', 'generateName')) {
    const message = '`kubectl apply` needs a name, and refuses `generateName`; use `kubectl create`';
    return { fault: { rule: 'apply-needs-name', message, place: locate(manifest, ['metadata', 'generateName']) } };
  }
  const isNameless =
    manifest.role !== 'applied' && verb === 'show' && !nameOf(value) && !stringAt(value, 'metadata', 'generateName');
  const part = objectPart(action, fieldsAt(value), kind, snapshot, { isExcerpt: isNameless });
  return isNameless ? { ...part, supplied: 'a name, and any required fields' } : part;
}

/** Undefined unless the object is a program's config file. It stands at `within` in the manifest. */
export function configPart(
  object: Fields,
  manifest: Manifest,
  within: Path,
  { addons }: ClusterSnapshot,
): Part | undefined {
  const config = addons.planning.map((each) => each.configFile?.(object)).find(Boolean);
  if (!config) return undefined;
  if (PLACEHOLDER.test(config.load)) return { skip: { ...HAS_PLACEHOLDERS, message: 'it has placeholders' } };
  const origin = { manifest, base: [], within, isExcerpt: manifest.elided, placeholders: [] };
  const call = { verb: 'load', config: config.load } as const;
  const skip = manifest.elided ? HAS_PLACEHOLDERS : undefined;
  const label = kindOf(object) || 'the config';
  return { steps: [{ role: 'subject', mode: 'dry-run', call, label, origin, skip, config: { ...config, object } }] };
}

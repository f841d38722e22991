// Turns an example's own actions into steps.

import { fieldsAt, stringAt } from '../../base/json.js';
import { findKind } from '../../model/kube/discovery.js';
import { apiVersionOf, kindOf, nameOf } from '../../model/kube/objects.js';
import { locate } from '../../model/source/manifest.js';
import { type Example, needsCluster } from '../../read/reader/example.js';
import { PLACEHOLDER } from '../../read/reader/yaml/marks.js';
import { changeParts, sentBy } from '../commands/subjects.js';
import type { ClusterSnapshot, Stage } from '../trial.js';
import { fragmentPart } from './fragment.js';
import { HAS_PLACEHOLDERS, objectPart, type Part, type Shown } from './object.js';
import { unserved } from './unserved-kind.js';
import type { PageKinds } from './wrapper.js';

/** The example's stage with nothing around it yet. */
export function subjectsOf(example: Example, snapshot: ClusterSnapshot, pageKinds: () => PageKinds): Stage {
  const { actions, kubectl } = example;
  const parts = needsCluster(example)
    ? [
        ...actions.map((action) => manifestPart(action, snapshot, pageKinds)),
        ...changeParts(kubectl, snapshot.discovery),
      ]
    : [];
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

export function manifestPart(action: Shown, snapshot: ClusterSnapshot, pageKinds: () => PageKinds): Part {
  const { manifest, verb } = action;
  const { value } = manifest;
  const [apiVersion, kindName] = [apiVersionOf(value), kindOf(value)];

  const config = snapshot.addons.planning.map((each) => each.configFile?.(fieldsAt(value))).find(Boolean);
  if (config) {
    const origin = { manifest, base: [], within: [], isExcerpt: manifest.elided, placeholders: [] };
    if (PLACEHOLDER.test(config.load)) return { skip: { ...HAS_PLACEHOLDERS, message: 'it has placeholders' } };
    const step = {
      call: { verb: 'load', config: config.load },
      config: { ...config, object: fieldsAt(value) },
    } as const;
    return {
      steps: [
        {
          role: 'subject',
          mode: 'dry-run',
          label: kindName || 'the config',
          origin,
          ...step,
          skip: manifest.elided ? HAS_PLACEHOLDERS : undefined,
        },
      ],
    };
  }

  if (!apiVersion || !kindName) return fragmentPart(action, snapshot, pageKinds());
  const kind = findKind(snapshot.discovery, apiVersion, kindName);
  if (!kind) return unserved(manifest, snapshot);
  if (verb === 'apply' && !nameOf(value) && stringAt(value, 'metadata', 'generateName')) {
    const message = '`kubectl apply` needs a name, and refuses `generateName`; use `kubectl create`';
    return { fault: { rule: 'apply-needs-name', message, place: locate(manifest, ['metadata', 'generateName']) } };
  }
  const isNameless = verb === 'show' && !nameOf(value) && !stringAt(value, 'metadata', 'generateName');
  const part = objectPart(action, fieldsAt(value), kind, snapshot, { isExcerpt: isNameless });
  return isNameless ? { ...part, supplied: 'a name, and any required fields' } : part;
}

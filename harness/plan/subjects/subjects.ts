// Turns an example's own actions into steps.

import { fieldsAt, stringAt, walk } from '../../data/json.js';
import { type Action, type Example, needsCluster } from '../../extract/example.js';
import { PLACEHOLDER } from '../../extract/yaml/marks.js';
import { findKind, findType } from '../../kube/discovery.js';
import { apiVersionOf, kindOf, nameOf } from '../../kube/objects.js';
import { locate } from '../../source/manifest.js';
import type { ClusterSnapshot, Stage } from '../trial.js';
import { fragmentPart } from './fragment.js';
import { HAS_PLACEHOLDERS, objectPart, type Part, resourceOf, type Shown } from './object.js';
import { nameFor } from './placeholders.js';
import { unserved } from './unserved-kind.js';
import type { PageKinds } from './wrapper.js';

/** The example's stage with nothing around it yet. */
export function subjectsOf(example: Example, snapshot: ClusterSnapshot, pageKinds: () => PageKinds): Stage {
  const parts = (needsCluster(example) ? example.actions : []).map((action) =>
    action.target ? editOf(action, snapshot) : manifestPart(action, snapshot, pageKinds),
  );
  const steps = parts.flatMap((part) => part.steps ?? []);
  return {
    example,
    steps,
    faults: [...example.faults, ...parts.flatMap((part) => part.fault ?? [])],
    skip: example.skip ?? parts.find((part) => part.skip)?.skip,
    supplied: [...new Set(parts.flatMap((part) => part.supplied ?? []))],
    wrapper: parts.find((part) => part.wrapper)?.wrapper,
  };
}

function editOf({ target, ...change }: Exclude<Action, Shown>, { discovery }: ClusterSnapshot): Part {
  const kind = findType(discovery, target.type);
  if (!kind) return { skip: { code: 'unknown-api', message: `the cluster has no resource type ${target.type}` } };
  const { manifest, ...data } = { manifest: undefined, ...change };
  const isBlank = (word: unknown): boolean =>
    typeof word === 'string' && (PLACEHOLDER.test(word) || /^(?:[A-Z][A-Z_]+|\{[\w-]+\}|\[[\w-]+\])$/.test(word));
  const hasBlanks = [...walk(data)].some(([path, value]) =>
    PLACEHOLDER.test(`${path.at(-1)} ${typeof value === 'string' ? value : ''}`),
  );
  if (hasBlanks) return { skip: { ...HAS_PLACEHOLDERS, message: 'the command has placeholders' } };
  // A placeholder for the name still tells which node the page labels, so the step stays, for the pods that select it.
  const [name = '', namespace = ''] = [target.name, target.namespace ?? 'default'].map((word) =>
    isBlank(word) ? nameFor(word) : word,
  );
  const call = { ...data, resource: resourceOf(kind), namespace: kind.namespaced ? namespace : '', name };
  const origin = manifest && {
    manifest,
    schema: kind.schema,
    base: [],
    within: [],
    isExcerpt: false,
    placeholders: [],
  };
  return { steps: [{ role: 'subject', mode: 'observe', call, label: `${kind.kind} ${name}`, origin }] };
}

export function manifestPart(action: Shown, snapshot: ClusterSnapshot, pageKinds: () => PageKinds): Part {
  const { manifest, verb } = action;
  const { value } = manifest;
  if (verb === 'delete') return { skip: { code: 'no-target', message: 'it deletes what a file names' } };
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

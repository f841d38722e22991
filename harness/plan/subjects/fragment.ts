// What to make of YAML that lacks a kind or a version.

import { at, isFields, withValue } from '../../base/json.js';
import { findKind, type Kind } from '../../model/kube/discovery.js';
import { apiVersionOf, kindOf, nameOf } from '../../model/kube/objects.js';
import type { Fault } from '../../model/result/fault.js';
import { locate, type Manifest } from '../../model/source/manifest.js';
import type { Action } from '../../read/reader/example.js';
import type { ClusterSnapshot } from '../trial.js';
import { objectPart, type Part } from './object.js';
import { bestVersion, findWrapper, type PageKinds } from './wrapper.js';

export function fragmentPart(action: Action, snapshot: ClusterSnapshot, pageKinds: PageKinds): Part {
  const { manifest, verb } = action;
  const { value } = manifest;
  const namesakes = snapshot.discovery.kinds.filter(({ kind }) => kind === kindOf(value));
  const named =
    pageKinds.onPage.find((kind) => namesakes.includes(kind)) ??
    (pageKinds.hasUnservedKinds ? undefined : namesakes[0]);
  const isWhole =
    verb !== 'show' || (nameOf(value) && !manifest.elided && (named || (apiVersionOf(value) && !kindOf(value))));
  const isApplied = verb !== 'show' || manifest.role !== 'outline';
  if (isWhole && isApplied && isFields(value)) return { fault: incomplete(manifest, named) };
  if (at(value, 'kind') && !named)
    return {
      skip: {
        code: 'unknown-api',
        message: `the kind ${kindOf(value)} has no apiVersion, and is not one that the page or the cluster knows`,
      },
    };
  if (at(value, 'apiVersion') !== undefined)
    return { skip: { code: 'not-a-manifest', message: 'it has a version but no kind' } };

  const wrapper = named
    ? { kind: bestVersion(value, named, snapshot.discovery), path: [] }
    : (metadataWrapper(value, snapshot) ?? findWrapper(value, snapshot.discovery, pageKinds));
  if (!wrapper)
    return {
      skip: { code: 'no-host', message: 'it has no `kind`, and its fields match no kind that the cluster serves' },
    };
  const { kind, path } = wrapper;
  const object = { apiVersion: kind.apiVersion, kind: kind.kind, ...withValue({}, path, value) };
  const part = objectPart(action, object, kind, snapshot, { base: path, isExcerpt: true });
  const where = path.length > 0 ? `, at ${path.join('.')}` : '';
  // A reader could take it for whole, so it does not pass.
  const skip = isWhole ? ({ code: 'excerpt', message: 'it has no `apiVersion`' } as const) : undefined;
  return { ...part, skip, supplied: `a ${kind.kind} to hold the fragment${where}`, wrapper: `${kind.kind}${where}` };
}

/** Bare annotations have no schema to go by, but an add-on knows its own. */
function metadataWrapper(
  value: unknown,
  { discovery, addons }: ClusterSnapshot,
): { kind: Kind; path: string[] } | undefined {
  const kind = findKind(discovery, 'v1', 'Pod');
  const isFlat = isFields(value) && Object.values(value).every((each) => typeof each === 'string');
  const field = addons.planning
    .map((each) => (isFlat ? each.metadataFieldOf?.(Object.keys(value)) : undefined))
    .find(Boolean);
  return kind && field ? { kind, path: ['metadata', field] } : undefined;
}

function incomplete(manifest: Manifest, kind: Kind | undefined): Fault {
  const field = apiVersionOf(manifest.value) ? 'kind' : 'apiVersion';
  const advice = kind ? `; ${kind.kind} is in \`${kind.apiVersion}\`` : '';
  return { rule: 'kind-not-served', message: `\`${field}\` is not set${advice}`, place: locate(manifest, []) };
}

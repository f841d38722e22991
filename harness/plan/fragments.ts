// What to make of YAML that lacks a kind or a version.
import type { Fault } from '../extract/example.js';
import { locate, type Manifest } from '../extract/yaml/manifest.js';
import { at, isFields, withValue } from '../json.js';
import { findKind, type Kind } from '../kube/catalog.js';
import { apiVersionOf, kindOf, nameOf } from '../kube/objects.js';
import { SCHEDULERS } from '../schedulers/schedulers.js';
import { findHost, type Hints } from './hosts.js';
import { objectPart, type Part, type Shown } from './object-steps.js';
import type { Setting } from './trial.js';

export function fragmentPart(action: Shown, setting: Setting, hints: Hints): Part {
  const { manifest, verb } = action;
  const { value } = manifest;
  const namesakes = setting.catalog.kinds.filter(({ kind }) => kind === kindOf(value));
  const named =
    hints.onPage.find((kind) => namesakes.includes(kind)) ?? (hints.hasStrangers ? undefined : namesakes[0]);
  const isWhole =
    verb !== 'show' || (nameOf(value) && !manifest.elided && (named || (apiVersionOf(value) && !kindOf(value))));
  if (isWhole && isFields(value)) return { fault: incomplete(manifest, named) };
  if (at(value, 'kind') && !named)
    return {
      skip: {
        code: 'unknown-api',
        message: `the kind ${kindOf(value)} has no apiVersion, and is not one that the page or the cluster knows`,
      },
    };
  if (at(value, 'apiVersion') !== undefined)
    return { skip: { code: 'not-a-manifest', message: 'it has a version but no kind' } };

  const host = named
    ? { kind: named, path: [] }
    : (settingsHost(value, setting) ?? findHost(value, setting.catalog, hints));
  if (!host)
    return { skip: { code: 'no-host', message: 'it is not a manifest, nor a piece that fits a kind of this cluster' } };
  const { kind, path } = host;
  const object = { apiVersion: kind.apiVersion, kind: kind.kind, ...withValue({}, path, value) };
  const part = objectPart(action, object, kind, setting, { base: path, isExcerpt: true });
  const where = path.length > 0 ? `, at ${path.join('.')}` : '';
  return { ...part, supplied: `a ${kind.kind} to hold the fragment${where}`, wrapper: `${kind.kind}${where}` };
}

/** Bare annotations have no schema to go by, but a scheduler knows its own. */
function settingsHost(value: unknown, { catalog }: Setting): { kind: Kind; path: string[] } | undefined {
  const kind = findKind(catalog, 'v1', 'Pod');
  const isFlat = isFields(value) && Object.values(value).every((each) => typeof each === 'string');
  const field = SCHEDULERS.map(({ planning }) => (isFlat ? planning.fieldFor?.(Object.keys(value)) : undefined)).find(
    Boolean,
  );
  return kind && field ? { kind, path: ['metadata', field] } : undefined;
}

function incomplete(manifest: Manifest, kind: Kind | undefined): Fault {
  const field = apiVersionOf(manifest.value) ? 'kind' : 'apiVersion';
  const advice = kind ? `; ${kind.kind} is in \`${kind.apiVersion}\`` : '';
  return { rule: 'kind-not-served', message: `\`${field}\` is not set${advice}`, place: locate(manifest, []) };
}

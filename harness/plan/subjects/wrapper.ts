// Finds a fragment's wrapper: the kind that it belongs in, and its path there.
import { at, isFields, type Path } from '../../base/json.js';
import { isTypo } from '../../base/typos.js';
import type { Discovery, Kind } from '../../model/kube/discovery.js';
import { childSchema, isBase64, type Schema } from '../../model/kube/schema.js';

export interface Wrapper {
  kind: Kind;
  path: Path;
}

/** What a page says about the kinds that its fragments may be from. */
export interface PageKinds {
  /** Nearest first. */
  onPage: Kind[];
  /** Whether the page uses CRDs that the cluster lacks. A fragment may belong to one, so matching is then strict. */
  hasUnservedKinds: boolean;
}

const COMMON_KINDS = ['Pod', 'Deployment', 'Job', 'StatefulSet', 'DaemonSet', 'CronJob', 'Service'];
const MAX_DEPTH = 8;
/** As deep as a workload's pod spec. */
const LONE_KEY_DEPTH = 3;

interface Fit {
  known: number;
  /** Keys and values that are one typo away from fitting. */
  typos: number;
  /** Keys, and shapes, that do not belong. */
  unknown: number;
  /** Values that are none of their field's choices. */
  barred: number;
}

/** The best place for `fragment`, if there is one that can be trusted. */
export function findWrapper(
  fragment: unknown,
  discovery: Discovery,
  { onPage, hasUnservedKinds }: PageKinds,
): Wrapper | undefined {
  const common = COMMON_KINDS.flatMap((name) => discovery.kinds.find(({ kind, crd }) => kind === name && !crd) ?? []);
  const others = hasUnservedKinds ? common.slice(0, 1) : [...common, ...discovery.kinds.filter(({ crd }) => crd)];
  const keys = Object.keys((Array.isArray(fragment) ? fragment[0] : fragment) ?? {});
  const isOnlyMetadata = keys.length === 1 && ['metadata', 'labels', 'annotations'].includes(keys[0] ?? '');
  // `metadata` is the same in every kind, but a custom kind may have other `labels` of its own.
  if (keys.length === 0 || (isOnlyMetadata && keys[0] !== 'metadata' && hasUnservedKinds)) return undefined;

  // A claim's `resources` have the shape of a container's, which cannot ask for this.
  const asksForStorage = at(fragment, 'resources', 'requests', 'storage') !== undefined;
  let best: (Wrapper & { score: number; barred: number }) | undefined;
  for (const kind of new Set([...(isOnlyMetadata ? [] : onPage), ...others])) {
    const isOnPage = onPage.includes(kind);
    for (const [schema, path] of placesIn(kind)) {
      const fields = (Array.isArray(fragment) ? schema.items : schema)?.properties;
      if (!fields || (schema.type === 'array') !== Array.isArray(fragment)) continue;
      // `describe` capitalises too, but puts spaces between the words.
      const isMiscased = (key: string): boolean =>
        isOnPage && /^[A-Z][a-z]+[A-Z]/.test(key) && Object.hasOwn(fields, key.charAt(0).toLowerCase() + key.slice(1));
      const matched = keys.filter((key) => Object.hasOwn(fields, key) || isMiscased(key)).length;
      if (matched * 2 <= keys.length) continue;
      // Anything fits a spec that has no fields.
      if (keys.includes('spec') && !fields.spec?.properties) continue;
      if (asksForStorage && (fields.image || fields.containers)) continue;
      const { known, typos, unknown, barred } = fitOf(fragment, schema);
      // An unknown field is the page's fault only if the page leaves no doubt about the kind.
      if (unknown > 0 && (!isOnPage || hasUnservedKinds || matched < keys.length || known < unknown)) continue;
      // A large custom kind has some such map at depth for nearly any piece.
      if (unknown > 0 && kind.crd && path.length > LONE_KEY_DEPTH && known < 3 * unknown) continue;
      // One key is too little to blame the page on, if it is `spec` or lies deep in the kind.
      if (unknown > 0 && known === 1 && (keys.includes('spec') || path.length > 1)) continue;
      // One plain key, such as `name` or `enabled`, is found somewhere in most kinds, and deep in a large one.
      if (known < 2 && path.length > (isOnPage ? LONE_KEY_DEPTH : 1)) continue;
      const score = known - typos / 2 - unknown - (keys.some((key) => isPodLevel(schema, key)) ? 0.25 : 0);
      // A piece that is sound in a built-in kind is not proved to be a faulty piece of a custom one.
      const isSounder = best?.score === score && best.kind.crd && !kind.crd && barred < best.barred;
      if (!best || score > best.score || isSounder) best = { kind, path, score, barred };
    }
  }
  return best && { kind: best.kind, path: best.path };
}

/** A pod can have `resources` of its own, but a fragment nearly always means a container's. */
const isPodLevel = (schema: Schema, key: string | number): boolean =>
  key === 'resources' && schema.properties?.containers !== undefined;

/** Of the versions of a kind, the one that has most of the fragment's fields. The first wins a tie. */
export function bestVersion(fragment: unknown, kind: Kind, { kinds }: Discovery): Kind {
  const misfits = ({ schema }: Kind): number => {
    const { typos, unknown } = fitOf(fragment, schema);
    return typos + unknown;
  };
  return kinds
    .filter(({ crd }) => crd && crd === kind.crd)
    .reduce((best, each) => (misfits(each) < misfits(best) ? each : best), kind);
}

/** Whether most of what an object has belongs to the kind. */
export function resembles(object: unknown, { schema }: Kind): boolean {
  const { known, typos, unknown } = fitOf(at(object, 'spec') ?? null, childSchema(schema, 'spec') ?? {});
  return known >= 3 * (typos + unknown);
}

function fitOf(value: unknown, schema: Schema, fit: Fit = { known: 0, typos: 0, unknown: 0, barred: 0 }): Fit {
  if (value === null || !schema.type) return fit;
  const shape = Array.isArray(value) ? 'array' : isFields(value) ? 'object' : 'scalar';
  if (shape !== (['array', 'object'].includes(schema.type) ? schema.type : 'scalar')) {
    // A string where a map belongs may be a placeholder.
    fit[typeof value === 'string' && /^[<$]/.test(value) ? 'typos' : 'unknown']++;
    // A map may be a list's item that lacks its dash. With none of an item's fields, it is another tool's.
    const fields = schema.items?.properties ?? {};
    const map: unknown = Array.isArray(value) && schema.type !== 'object' ? value[0] : value;
    if (isFields(map) && !Object.keys(map).some((key) => Object.hasOwn(fields, key))) fit.unknown++;
  } else if (schema.format === 'byte') {
    if (/[^\w+/=\s]/.test(String(value))) fit.unknown++;
    // A plain word may be base64 that was cut short, but fits a ConfigMap better than a Secret.
    else if (!isBase64(String(value))) fit.typos++;
  } else if (shape === 'scalar') {
    if (schema.enum && !schema.enum.includes(value)) fit.barred++;
  } else {
    for (const [key, child] of Object.entries(value as object)) {
      const childsSchema = childSchema(schema, key);
      // Keys in snake case are those of a program's own config, which a kind may mirror.
      const isMistyped =
        !childsSchema && !key.includes('_') && Object.keys(schema.properties ?? {}).some((field) => isTypo(key, field));
      // A key such as `=(name)` is a pattern of another tool's, which only looks like a manifest.
      if (!childsSchema && /[()]/.test(key)) fit.unknown = Number.POSITIVE_INFINITY;
      else if (!childsSchema) fit[isMistyped ? 'typos' : 'unknown']++;
      else fitOf(child, childsSchema, fit);
      if (childsSchema && shape === 'object') fit.known++;
    }
  }
  return fit;
}

const placesByKind = new WeakMap<Kind, Map<Schema, Path>>();

/** Each map and list of a kind's schema, at its shallowest path. */
function placesIn(kind: Kind): Map<Schema, Path> {
  const known = placesByKind.get(kind);
  if (known) return known;
  const places = new Map<Schema, Path>([[kind.schema, []]]);
  for (const [schema, path] of places) {
    const children: [string | number, Schema][] =
      schema.type === 'array' && schema.items ? [[0, schema.items]] : Object.entries(schema.properties ?? {});
    for (const [key, child] of path.length < MAX_DEPTH ? children : []) {
      const isServers = ['status', 'managedFields', 'ownerReferences', 'ephemeralContainers'].includes(String(key));
      if (!isServers && !isPodLevel(schema, key) && !places.has(child) && (child.properties || child.type === 'array'))
        places.set(child, [...path, key]);
    }
  }
  placesByKind.set(kind, places);
  return places;
}

// Where a kustomization names files. kustomize fetches a URL from any of those places, reads keys in any letter case,
// and starts programs for its plugins. So only these keys, spelt just so, are let through.
import { isFields, type Path, walk } from '../../../base/json.js';
import { isTypo } from '../../../base/typos.js';

/** These hold no path, at any depth. */
const PLAIN_KEYS = [
  ...['apiVersion', 'kind', 'metadata', 'namespace', 'namePrefix', 'nameSuffix', 'commonLabels', 'labels'],
  ...['commonAnnotations', 'images', 'replicas', 'generatorOptions', 'vars', 'sortOptions', 'buildMetadata'],
];
const PATH_LISTS = ['resources', 'bases', 'components', 'configurations', 'patchesStrategicMerge'];

const PATCH = { path: true, patch: false, target: false, options: false };
const GENERATOR = {
  ...{ files: true, envs: true, env: true },
  ...{ name: false, namespace: false, behavior: false, literals: false, options: false, type: false },
};

/** The keys of each list's entries, and whether they hold paths. */
const ENTRY_KEYS = new Map<string, Record<string, boolean>>([
  ['patches', PATCH],
  ['patchesJson6902', PATCH],
  ['replacements', { path: true, source: false, sourceValue: false, targets: false }],
  ['configMapGenerator', GENERATOR],
  ['secretGenerator', GENERATOR],
]);

const TOP_KEYS = [...PLAIN_KEYS, ...PATH_LISTS, ...ENTRY_KEYS.keys()];

/** A typo may pass, since kustomize then stops with its own words before it loads anything. */
function isMistyped(key: string): boolean {
  const meant = /^[a-z]+$/i.test(key) ? TOP_KEYS.find((each) => isTypo(key, each)) : undefined;
  return meant !== undefined && meant.toLowerCase() !== key.toLowerCase() && !/^imagetags$/i.test(key);
}

/** The first key that is not let through. */
export function barredKeyOf(kustomization: unknown): string | undefined {
  const isBarred = ([top, , inner, deeper]: Path): boolean => {
    if (top === undefined || deeper !== undefined) return false;
    if (!TOP_KEYS.includes(String(top))) return !isMistyped(String(top));
    const keys = ENTRY_KEYS.get(String(top));
    return keys !== undefined && inner !== undefined && !Object.hasOwn(keys, inner);
  };
  return isFields(kustomization) ? [...walk(kustomization)].find(([path]) => isBarred(path))?.[0].join('.') : undefined;
}

/** Each string that kustomize would load, or try to. */
export function pathsIn(kustomization: unknown): { at: Path; text: string }[] {
  return [...walk(kustomization)].flatMap(([at, text]) => {
    const [top, , inner] = at.map(String);
    const holdsPaths = ENTRY_KEYS.has(top ?? '')
      ? inner === undefined || ENTRY_KEYS.get(top ?? '')?.[inner]
      : PATH_LISTS.includes(top ?? '');
    return typeof text === 'string' && holdsPaths ? [{ at, text }] : [];
  });
}

// Keys that a pod reads and the page's ConfigMap or Secret lacks. Only a kubelet would ever look them up.
import { at, type Fields, fieldsAt, listAt, type Path, stringAt, walk } from '../../base/json.js';
import { templateOf } from '../../model/kube/workloads.js';
import { dataUsesOf, type FieldReference } from '../references.js';
import { listed } from './names.js';
import { describe, faultAt, hasPlaceholder, isMade, type Known, type Made, type PageObjects } from './page-objects.js';
import type { Suspicion } from './suspicion.js';

export function missingKeys(from: Made, page: PageObjects): Suspicion[] {
  return dataUsesOf(from.object).flatMap((use) => {
    const definitions = page.inForce(page.named(use.kind, use.name, from), from);
    const [holder] = definitions.filter(isMade);
    if (!holder || use.isOptional || !definitions.every(showsAllKeys) || page.journal.mayMake(use.name)) return [];
    const keys = definitions.flatMap(keysOf);
    const lacking = (paths: Path[]): { path: Path; message: string }[] =>
      paths.flatMap((path) => {
        const key = stringAt(from.object, ...path);
        if (!key || keys.includes(key) || hasPlaceholder(from.origin, path)) return [];
        if (page.journal.mayAdd(from.origin.manifest, key)) return [];
        return [{ path, message: `${describe(holder)} has no key \`${key}\`; its keys are: ${listed(keys)}` }];
      });
    return [
      ...lacking(use.keys ?? []).map(({ path, message }) => ({ fault: faultAt(from, path, 'missing-key', message) })),
      ...lacking(subPathsOf(use, from.object)).map(({ path, message }) => ({
        fault: {
          ...faultAt(from, path, 'missing-key', `${message}. An empty folder is mounted`),
          severity: 'warning' as const,
        },
      })),
    ];
  });
}

/** As the page wrote them: a value that is a placeholder may have been taken out of what is sent. */
function keysOf(each: Known): string[] {
  const written = isMade(each) ? each.origin.manifest.value : each.object;
  return ['data', 'stringData', 'binaryData'].flatMap((field) => Object.keys(fieldsAt(written, field)));
}

/** One with no keys is there for a controller to fill, as is a ServiceAccount's token. */
function showsAllKeys(each: Known): boolean {
  const keys = keysOf(each);
  const isFilled = keys.length === 0 || at(each.object, 'type') === 'kubernetes.io/service-account-token';
  return (
    isMade(each) && !each.origin.isExcerpt && !isFilled && keys.every((key) => /^[\w.-]+$/.test(key) && /\w/.test(key))
  );
}

/** The `subPath` of each mount of a volume whose files are the keys themselves. */
function subPathsOf({ path }: FieldReference, workload: Fields): Path[] {
  if (path.at(-4) !== 'volumes' || listAt(workload, ...path.slice(0, -1), 'items').length > 0) return [];
  const volume = at(workload, ...path.slice(0, -2), 'name');
  const spec = [...(templateOf(workload)?.path ?? []), 'spec'];
  return [...walk(at(workload, ...spec), spec)].flatMap(([each, mount]) =>
    each.at(-2) === 'volumeMounts' && at(mount, 'name') === volume ? [[...each, 'subPath']] : [],
  );
}

// The labels and annotations that add-ons read.
import { type Fields, fieldsAt, type Path } from '../base/json.js';
import { didYouMean, nearest } from '../base/typos.js';
import { apiVersionOf } from '../model/kube/objects.js';
import { templateOf } from '../model/kube/workloads.js';
import type { RuleId } from '../model/result/rules.js';
import type { Diagnosis } from './diagnosis.js';

export interface MetadataEntry {
  key: string;
  value: string;
  path: Path;
}

/** The labels and annotations of an object, then those of its pods. */
export function metadataEntriesOf(object: Fields): MetadataEntry[] {
  const template = templateOf(object)?.path ?? [];
  return (template.length > 0 ? [[], template] : [[]]).flatMap((holder) =>
    ['labels', 'annotations'].flatMap((field) =>
      Object.entries(fieldsAt(object, ...holder, 'metadata', field)).map(([key, value]) => ({
        key,
        value: String(value),
        path: [...holder, 'metadata', field, key],
      })),
    ),
  );
}

export const metadataEntry = (object: Fields, key: string): MetadataEntry | undefined =>
  metadataEntriesOf(object).find((entry) => entry.key === key);

/** The keys that one release of a project reads. */
export interface Keys {
  project: string;
  release: string;
  rule: RuleId;
  prefix: string;
  labels: string[];
  annotations: string[];
  /** Those that it writes itself, or reads on other objects. */
  others: string[];
  /** Those that it reads only on pods. */
  ofPods: string[];
}

export const isOnWorkload = ({ path }: MetadataEntry): boolean => path[0] === 'metadata';

/** A built-in workload gives its pods only the template's metadata. An operator may hand down its object's too. */
const keepsMetadata = (object: Fields): boolean => /^(?:apps|batch)\//.test(apiVersionOf(object));

/** Why the project passes over one of an object's entries, if that is likely not meant. */
export function diagnoseKey({ key, path }: MetadataEntry, object: Fields, keys: Keys): Diagnosis | undefined {
  const { project, release, rule, prefix, others } = keys;
  const named = (keys: string[]): string[] => keys.map((each) => each.replace('*', key.split('.')[2] ?? ''));
  const [labels, annotations] = [named(keys.labels), named(keys.annotations)];
  const known = [...labels, ...annotations, ...others];
  const ignored = (message: string): Diagnosis => ({ rule, message, brief: `"${key}" is ignored`, path });
  if (known.includes(key)) {
    const field = labels.includes(key) ? 'labels' : annotations.includes(key) ? 'annotations' : path.at(-2);
    const placed = metadataEntriesOf(object).filter((each) => each.key === key && each.path.at(-2) === field);
    if (placed.length === 0)
      return ignored(`${project} reads \`${key}\` only among the \`${field}\`, and ignores it here`);
    const isAstray = keys.ofPods.includes(key) && keepsMetadata(object) && placed.every(isOnWorkload);
    const message = `${project} reads \`${key}\` only on the pod template, and ignores it here`;
    return isAstray ? { ...ignored(message), isMissing: true } : undefined;
  }
  const guess = nearest(key, known);
  if (guess) return ignored(`${project} ignores \`${key}\`${didYouMean(guess)}`);
  if (!key.startsWith(prefix)) return undefined;
  return { ...ignored(`${project} ${release} does not read \`${key}\``), severity: 'warning' };
}

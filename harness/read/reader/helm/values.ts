// The keys that a page sets in a chart's values, each with its place.
import { isFields, walk } from '../../../base/json.js';
import { locate } from '../../../model/source/manifest.js';
import { placeOfOffset, type Snippet, textOf } from '../../../model/source/snippet.js';
import type { ChartKey } from '../commands.js';
import { readYaml } from '../yaml/read.js';

/** A chart's README shows how to set a value with a key that stands for any. */
const ANY_KEY =
  /^(?:(?:key|name|param(?:eter)?|option|foo|bar|some|my|path\.to)\d*(?:\.(?:key|name|value|bar|baz)\d*)*|[A-Z_\d.]+)$/;

/** The keys of `--set a.b=1,c[0]={x,y}`. Only `--set-json` and `--set-literal` take commas as they stand. */
export function keysInFlag(flag: string, value: string, source: Snippet): ChartKey[] {
  const isSingle = flag === 'set-json' || flag === 'set-literal';
  const assignments = isSingle ? [value] : value.replace(/\{[^}]*\}/g, '').split(/(?<!\\),/);
  return assignments.flatMap((assignment) => {
    const key = /^([^=[{]+)[=[]/.exec(assignment)?.[1];
    if (!key || /[<$]/.test(key) || ANY_KEY.test(key)) return [];
    const path = key.split(/(?<!\\)\./).map((part) => part.replaceAll('\\', ''));
    return [{ path, place: placeOfOffset(source, Math.max(textOf(source).indexOf(key), 0)) }];
  });
}

/** A values file as JSON, and its keys. Undefined if it is not one plain map. */
export function readValues(file: Snippet): { json: string; keys: ChartKey[] } | undefined {
  const [action, other] = readYaml(file, { verb: 'show', inFile: true }).actions;
  if (!action || other || !isFields(action.manifest.value)) return undefined;
  const { manifest } = action;
  const keys = [...walk(manifest.value)].flatMap(([path, value]) => {
    const isLeaf = !isFields(value) && path.every((key) => typeof key === 'string' && !/[<$]/.test(key));
    return isLeaf ? [{ path: path.map(String), place: locate(manifest, path) }] : [];
  });
  return { json: JSON.stringify(manifest.value), keys };
}

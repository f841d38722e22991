// Gives everything of the reporter's a new name. What is not known to be Kubernetes' or an add-on's word is theirs.
import type { Addons } from '../../../addons/addons.js';
import { type Fields, isFields } from '../../../base/json.js';
import { groupOf, kindOf, nameOf, namespaceOf } from '../../../model/kube/objects.js';
import type { Case } from './answer.js';

/** The maps whose keys the reporter chooses. */
const FREE_MAP =
  /^(?:labels|annotations|nodeSelector|nodeLabels|matchLabels|requests|limits|capacity|allocatable|hard|data|stringData)$/;
/** The fields that take one of a fixed set of words. */
const CLOSED_FIELD =
  /^(?:apiVersion|apiGroup|kind|operator|effect|protocol|whenUnsatisfiable|completionMode|preemptibility|scopeName|\w*(?:Policy|Strategy)|(?:within|reclaimWithin|whenCan)\w+)$/;
const COMMON_WORD =
  /^(?:|default|true|false|linux|windows|amd64|arm64|binpack|spread|(?:non-|semi-)?preemptible|system-\w+-critical|(?:requests\.|limits\.)?(?:cpu|memory|pods|ephemeral-storage|hugepages-\w+)|-?[\d.]{1,12}(?:[a-zA-Z]{1,2})?)$/;
const COMMON_DOMAIN = /^(?:requests\.)?(?:[\w.-]+\.)?(?:kubernetes\.io|k8s\.io|nvidia\.com|amd\.com)\/[\w.-]+$/;

/** `installed` are the names that every cluster has. */
export function renamed(
  objects: Case,
  installed: string[],
  addons: Addons,
): { objects: Case; names: Map<string, string> } {
  const kept = new Set([...installed, ...addons.schedulers.map(({ name }) => name)]);
  const groups = addons.all.flatMap(({ kinds }) => kinds.map(groupOf));
  const isCommon = (word: string): boolean =>
    COMMON_WORD.test(word) ||
    COMMON_DOMAIN.test(word) ||
    kept.has(word) ||
    (groups.includes(word.split('/')[0] ?? '') && word.includes('/')) ||
    addons.planning.some((each) => each.metadataFieldOf?.([word]));
  const [names, counts] = [new Map<string, string>(), new Map<string, number>()];
  const nameFor = (word: string, noun: string): string => {
    if (isCommon(word) || names.has(word)) return names.get(word) ?? word;
    counts.set(noun, (counts.get(noun) ?? 0) + 1);
    names.set(word, `${word.includes('/') ? 'example.com/' : ''}${noun}-${counts.get(noun)}`);
    return names.get(word) as string;
  };
  for (const object of objects) {
    nameFor(nameOf(object), kindOf(object).toLowerCase());
    nameFor(namespaceOf(object), 'namespace');
  }
  const visit = (value: unknown, key: string, isFree = false): unknown => {
    if (Array.isArray(value)) return value.map((each) => visit(each, key));
    if (isFields(value)) {
      const hasFreeKeys = FREE_MAP.test(key);
      return Object.fromEntries(
        Object.entries(value).map(([own, child]) => [
          hasFreeKeys ? nameFor(own, 'key') : own,
          visit(child, own, hasFreeKeys),
        ]),
      );
    }
    if (typeof value !== 'string' || (CLOSED_FIELD.test(key) && !isFree)) return value;
    return key === 'image' ? 'example' : nameFor(value, key === 'name' ? 'name' : 'value');
  };
  return { objects: objects.map((object) => visit(object, '') as Fields), names };
}

export const withNames = (text: string, names: Map<string, string>): string =>
  text.replace(
    /[\w-]+(?:\.[\w-]+)*(?:\/[\w-]+(?:\.[\w-]+)*)?/g,
    (word) => names.get(word) ?? word.replace(/[^/]+/g, (part) => names.get(part) ?? part),
  );

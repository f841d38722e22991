// The objects of a YAML document, as kubectl would find them.
import { type Document, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import { isFields, listAt } from '../../../base/json.js';
import { apiVersionOf, kindOf } from '../../../model/kube/objects.js';
import type { Fault } from '../../../model/result/fault.js';
import type { Invocation } from '../../../model/source/invocation.js';
import type { Manifest } from '../../../model/source/manifest.js';
import { type Snippet, textOf } from '../../../model/source/snippet.js';
import type { Sending } from '../commands.js';
import { type Content, faulty } from '../example.js';
import type { ParsedDocument, YamlProblem } from './parse.js';

/** `source` is the text that was parsed. */
export function manifestsOf(
  { document, value }: ParsedDocument,
  snippet: Snippet,
  source: string,
  elided: boolean,
): Manifest[] {
  const node = document.contents ?? undefined;
  const items: unknown = isMap(node) ? node.get('items') : undefined;
  if (kindOf(value).endsWith('List') && isSeq(items)) {
    return listAt(value, 'items').map((item, index) => {
      const itemNode = items.items[index];
      return { snippet, value: typedBy(value, item), node: isNode(itemNode) ? itemNode : undefined, elided };
    });
  }
  // From the start of the line, since the whole block may be indented.
  const start = source.lastIndexOf('\n', document.range[0]) + 1;
  const text = hasRepeats(document) ? undefined : source.slice(start, document.range[1]);
  return [{ snippet, value, node, elided, text }];
}

/** The items of a typed list, such as a ConfigMapList, need not name their kind. */
function typedBy(list: unknown, item: unknown): unknown {
  const kind = kindOf(list).replace(/List$/, '');
  const isBare = isFields(item) && !kindOf(item) && !apiVersionOf(item);
  return isBare && kind ? { ...item, apiVersion: apiVersionOf(list), kind } : item;
}

/** kubectl merges keys before it sends. The server would refuse one that is repeated, or that overrides a merged one. */
function hasRepeats(document: Document): boolean {
  let found = false;
  visit(document, {
    Map(_, { items }) {
      const keys = items.map(({ key }) => (isScalar(key) ? key.source : key));
      found ||= keys.includes('<<') || new Set(keys).size < keys.length;
    },
  });
  return found;
}

/** YAML that our parser refuses. kubectl's is more lenient, so it is asked before the `fault` counts. */
export function unparsed(snippet: Snippet, sending: Sending, { type }: YamlProblem, fault: Fault): Content {
  const text = textOf(snippet);
  // kubectl takes a repeated key, and drops all but the last in silence.
  if (type !== 'syntax') return faulty(text, fault);
  const args = ['patch', '--local', '--filename=input', '--type=merge', '--patch={}', '--output=yaml'];
  const invocation: Invocation = { program: 'kubectl', args, files: { input: text }, isOffline: true };
  return { ...faulty(text, fault), printings: [{ invocation, sending, snippet, doubted: fault }] };
}

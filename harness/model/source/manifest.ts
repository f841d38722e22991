import { isMap, isNode, isScalar, isSeq, type Node, type Pair } from 'yaml';
import type { Path } from '../../base/json.js';
import { type Place, placeOfOffset, type Snippet } from './snippet.js';

/**
 * What a manifest is to its reader, which settles what it may lack.
 * - `applied`: the reader applies it, or it is a whole workload. It may lack nothing.
 * - `shown`: it looks whole, and nobody is told to apply it. It may lack any field but those of a list's item.
 * - `completed`: a mutating policy on the page fills it in. It may lack any field.
 * - `outline`: it is plainly abridged. It is completed, and only what is written can be wrong.
 * - `counter-example`: the page shows it as wrong or outdated. Its faults are warnings.
 * - `result`: the page shows it as what something else makes. Its faults are warnings.
 * - `piece`: it has no kind. It is tried inside one, and only what is written can be wrong.
 */
export type Role = 'applied' | 'shown' | 'completed' | 'outline' | 'counter-example' | 'result' | 'piece';

/** One YAML document of a page: a whole object, or a piece of one. */
export interface Manifest {
  snippet: Snippet;
  /** As Kubernetes would read it. */
  value: unknown;
  /** The page's own YAML, when that alone gives `value`. */
  text?: string;
  /** Its ranges are offsets into the snippet. Absent for an object that a command generates. */
  node?: Node;
  /** Whether dots stand for something left out. */
  elided: boolean;
  /** Whether it is a server's output, cleaned to be sent again. */
  fromServer?: boolean;
  /** Whether the page saves it in the kubelet's folder of static pods. */
  isStatic?: boolean;
  /** Default: `applied`. */
  role?: Role;
  /** For a counter-example or a result, the sentence or comment that says so. */
  excuse?: string;
  /** Words that are placeholders here: those of the config, and those that its page replaces. */
  placeholders?: string[];
  /** Words that look like placeholders, and that the reader's shell sends as they are. */
  literals?: string[];
}

export interface Written {
  /** How many keys of the path are written. */
  depth: number;
  node: unknown;
  /** The entry that holds `node`, when that is in a map. */
  pair?: Pair;
}

/** Follows `path` as far as it is written. */
export function follow(manifest: Manifest, path: Path): Written {
  let found: Written = { depth: 0, node: manifest.node };
  for (const key of path) {
    const { node, depth } = found;
    const pair = isMap(node)
      ? node.items.find((each) => isScalar(each.key) && String(each.key.value) === String(key))
      : undefined;
    const item: unknown = isSeq(node) && typeof key === 'number' ? node.items[key] : undefined;
    if (!pair && !item) break;
    found = { depth: depth + 1, node: pair ? pair.value : item, pair };
  }
  return found;
}

/** Where the field at `path` is written or, if it is omitted, its nearest ancestor. */
export function locate(manifest: Manifest, path: Path): Place {
  const { node, pair } = follow(manifest, path);
  const marked = pair?.key ?? node;
  return placeOfOffset(manifest.snippet, (isNode(marked) && marked.range?.[0]) || 0);
}

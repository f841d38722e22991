// A reporter's whole cluster, from `kubectl get -o yaml` or from a scheduler's snapshot.
import { readFileSync, statSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { parseAllDocuments } from 'yaml';
import type { Addons } from '../../addons/addons.js';
import { InputError, messageOf } from '../../base/errors.js';
import { at, type Fields, fieldsAt, listAt } from '../../base/json.js';
import { kindOf } from '../../model/kube/objects.js';
import { LIMITS } from '../../model/source/limits.js';
import { isNode } from '../../plan/nodes/stub-nodes.js';
import { decode } from '../../read/workspace/encoding.js';
import { isManifestFile } from '../../read/workspace/file-types.js';

export interface Dump {
  objects: Fields[];
  /** The parts of a snapshot that are not followed. */
  unused: string[];
}

const isZip = (path: string): boolean => /\.(?:zip|gzip)$/i.test(path);
export const mayBeDump = (path: string): boolean => isZip(path) || isManifestFile(path);

const refusal = (name: string, problem: string): InputError => new InputError('DUMP', `${name} ${problem}`);
const tooLarge = (name: string): InputError =>
  refusal(name, `is over the limit of ${LIMITS.clusterBytes / 2 ** 20} MB. Dump fewer namespaces, or one node pool.`);

/** Undefined for a file of manifests that no server printed. `name` is its path as the user gave it. */
export function readDump(path: string, name: string, addons: Addons): Dump | undefined {
  if (statSync(path).size > LIMITS.clusterBytes) throw tooLarge(name);
  const text = decode(isZip(path) ? unzipped(readFileSync(path), name) : readFileSync(path));
  if (!isZip(path) && !/\buid"?:/.test(text)) return undefined;
  const documents = parsed(text, name);
  const snapshot = addons.all.map((each) => each.readSnapshot?.(documents[0])).find(Boolean);
  if (snapshot) return snapshot;
  if (isZip(path))
    throw refusal(name, 'holds no snapshot of a scheduler that is turned on. Check the file, and --addon.');
  const objects = documents.flatMap((each) => (kindOf(each).endsWith('List') ? listAt(each, 'items') : [each]));
  return { objects: objects.map((each) => fieldsAt(each)).filter(kindOf), unused: [] };
}

/** Without its nodes, a dump is only some manifests. */
export const isWholeCluster = (dumps: Dump[]): boolean =>
  dumps.some(({ objects }) => objects.some((each) => isNode(each) && at(each, 'metadata', 'uid')));

function unzipped(bytes: Uint8Array, name: string): Uint8Array {
  let count = 0;
  try {
    const filter = ({ name: entry, originalSize }: { name: string; originalSize: number }): boolean => {
      if (originalSize > LIMITS.clusterBytes) throw tooLarge(name);
      return entry.endsWith('.json') && count++ === 0;
    };
    return Object.values(unzipSync(bytes, { filter }))[0] ?? new Uint8Array();
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw refusal(
      name,
      `is no whole zip archive (${messageOf(cause)}). Take the snapshot again, and save it as it comes.`,
    );
  }
}

function parsed(text: string, name: string): unknown[] {
  try {
    if (/^\s*\{/.test(text)) return [JSON.parse(text)];
    // A list is parsed item by item, since the tree of a whole cluster would take gigabytes.
    const items = text.split(/^(?=- |[a-z]\w*:|---)/m).filter((part) => part.startsWith('- '));
    const parts = /^items:\r?\n- /m.test(text) ? items.map((item) => item.replace(/^[- ] /gm, '')) : [text];
    return parts
      .flatMap((part) => parseAllDocuments(part, { version: '1.1', schema: 'core' }))
      .map((document) => {
        if (document.errors[0]) throw document.errors[0];
        return document.toJS();
      });
  } catch (cause) {
    throw refusal(name, `does not parse: ${messageOf(cause).split('\n')[0]} Check that it was saved whole.`);
  }
}

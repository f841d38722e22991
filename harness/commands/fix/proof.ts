// Proves an edit by reading the page again: it differs in the intended field, and in nothing else.

import { isDeepStrictEqual } from 'node:util';
import { isScalar } from 'yaml';
import { groupBy } from '../../base/group.js';
import { at, type Path, withValue } from '../../base/json.js';
import type { Repair } from '../../model/result/fault.js';
import { follow, locate, type Manifest } from '../../model/source/manifest.js';
import { manifestsOf, type Page } from '../../read/reader/example.js';

/** Why `after` is not `before` with just the repair made, if it is not. */
export function flawOfEdit(repair: Repair, before: Page, after: Page): string | undefined {
  const [old = [], next = []] = [before, after].map((page) => [...page.examples.flatMap(manifestsOf), ...page.linked]);
  const intended = old.map((manifest) =>
    isSameDocument(manifest, repair.manifest) ? repaired(manifest, repair) : manifest.value,
  );
  const found = next.map(({ value }) => value);
  if (before.examples.length !== after.examples.length || !isDeepStrictEqual(found, intended))
    return 'its edit would change more than the faulty field';

  const { file } = repair.manifest.snippet;
  const [oldText = '', newText = ''] = [before, after].map(({ texts }) => texts.get(file));
  // An edit rewrites one line at most. Others may only move.
  const lost = missingFrom(linesOf(newText), linesOf(oldText));
  const keepsComments = missingFrom(commentsOf(newText), commentsOf(oldText)).length === 0;
  return lost.length <= (repair.op === 'move' ? 0 : 1) && keepsComments
    ? undefined
    : 'its edit would lose a line or a comment';
}

/** A block that is shown and then applied is read twice. */
export const isSameDocument = (a: Manifest, b: Manifest): boolean =>
  a.node !== undefined && isDeepStrictEqual(locate(a, []), locate(b, []));

function repaired(manifest: Manifest, repair: Repair): unknown {
  const { value } = manifest;
  const { path } = repair;
  const movedTo = (place: Path): unknown => withValue(withValue(value, place, at(value, ...path)), path, undefined);
  switch (repair.op) {
    case 'add':
    case 'replace':
      return withValue(value, path, repair.value);
    case 'quote': {
      const { node } = follow(manifest, path);
      return withValue(value, path, isScalar(node) ? node.source : undefined);
    }
    case 'rename':
      return movedTo([...path.slice(0, -1), repair.key]);
    case 'move':
      return movedTo([...repair.to, ...path.slice(-1)]);
  }
}

const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.replace(/^[\s>]*/, '') || []);

const commentsOf = (text: string): string[] => text.match(/(?<=^|\s)#[^\n"']*$/gm) ?? [];

/** Those of `wanted` that `present` lacks, counting each copy. */
function missingFrom(present: string[], wanted: string[]): string[] {
  const copies = groupBy(present, (each) => each);
  return wanted.filter((each) => copies.get(each)?.pop() === undefined);
}

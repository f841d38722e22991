// Which kinds a page is about, which tells what its fragments may be pieces of.

import { findKind, type Kind } from '../../model/kube/discovery.js';
import { apiVersionOf, kindOf } from '../../model/kube/objects.js';
import { manifestsOf, type Page } from '../../read/reader/example.js';
import type { ClusterSnapshot } from '../trial.js';
import type { PageKinds } from './wrapper.js';

/** For a line of the page, its kinds in the order of their distance from it. */
export function pageKindsOf(page: Page, { discovery }: ClusterSnapshot): (line: number) => PageKinds {
  const shown = page.examples.flatMap((example) =>
    manifestsOf(example)
      .filter(({ value }) => apiVersionOf(value) && kindOf(value))
      .map(({ value }) => ({
        line: example.place.line,
        kind: findKind(discovery, apiVersionOf(value), kindOf(value)),
      })),
  );
  const types = new Set(page.examples.flatMap(({ kubectl }) => kubectl?.targets.map(({ type }) => type) ?? []));
  const mentioned = discovery.kinds.filter(
    ({ crd, kind, names }) => crd && (page.mentions.hasWord(kind) || names.some((name) => types.has(name))),
  );
  const named = discovery.kinds.filter(
    ({ crd, kind }) =>
      !crd && kind === 'PersistentVolumeClaim' && (page.mentions.hasWord(kind) || page.mentions.hasWord('PVC')),
  );
  const hasUnservedKinds = shown.some(({ kind }) => !kind);
  return (line) => {
    const ordered = [
      ...shown.filter((each) => each.line <= line).reverse(),
      ...shown.filter((each) => each.line > line),
    ];
    return {
      onPage: [...new Set<Kind>([...ordered.flatMap(({ kind }) => kind ?? []), ...mentioned, ...named])],
      hasUnservedKinds,
    };
  };
}

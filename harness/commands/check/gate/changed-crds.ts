// Which pages a change to some CRDs can affect.

import { isDeepStrictEqual } from 'node:util';
import { builtInAddons } from '../../../addons/built-in.js';
import { at, fieldsAt, stringAt } from '../../../base/json.js';
import { groupOf, kindOf, nameOf } from '../../../model/kube/objects.js';
import type { Manifest } from '../../../model/source/manifest.js';
import type { Fixtures } from '../../../plan/fixtures.js';
import type { Page } from '../../../read/reader/example.js';
import { manifestsOf } from '../../../read/reader/example.js';
import { wordsIn } from '../../../run/mentions.js';
import { namesOfCrd } from '../../../run/project-crds.js';
import { fixturesFor } from '../fixtures.js';
import type { Project } from '../project.js';
import { clusterOptionsOf } from '../project.js';

const SIGN_OF_POD = /\bcontainers"?:|kubectl (?:run|create)/;

/** A test for those pages. Undefined if the change could affect any page at all. */
export async function affectedByCrds(before: Project, after: Project): Promise<((page: Page) => boolean) | undefined> {
  const [old, next] = (await Promise.all(
    [before, after].map((side) => fixturesFor({ ...side, tolerates: () => true })),
  )) as [Fixtures, Fixtures];
  if (!isDeepStrictEqual(old.rest, next.rest) || after.options.ownAddons?.length) return undefined;
  const [was, is] = [old, next].map(
    ({ served, guessed }) => new Set(served.map((crd) => JSON.stringify([crd, guessed.has(nameOf(crd))]))),
  );
  const changed = [...(was ?? []), ...(is ?? [])].filter((text) => !(was?.has(text) && is?.has(text)));
  const crds = changed.map((text) => fieldsAt(JSON.parse(text), 0));

  const addons = builtInAddons(clusterOptionsOf(after).addons);
  const words = crds.flatMap((crd) => {
    const group = stringAt(crd, 'spec', 'group') ?? '';
    const addon = addons.all.find(({ kinds }) => kinds.some((kind) => groupOf(kind) === group));
    const isOnBoth = crds.filter((each) => nameOf(each) === nameOf(crd)).length > 1;
    // An add-on's kinds work together, and a CRD that comes or goes changes what is said of its group's other kinds.
    return [...namesOfCrd(crd), ...(addon || !isOnBoth ? [group.split('.')[0], addon?.scheduler?.name] : [])];
  });
  const mentions = (text: string): boolean => [...wordsIn(text)].some((word) => words.includes(word));
  if (mentions(JSON.stringify(next.rest))) return undefined;

  const fields = new Set(changed.flatMap((text) => text.match(/\w+/g) ?? []).map((word) => word.toLowerCase()));
  /** A fragment has no kind to name, and is tried in any that has its fields. */
  const mayFit = ({ value }: Manifest): boolean =>
    !kindOf(value) &&
    Object.keys(fieldsAt(Array.isArray(value) ? value[0] : value)).some((key) => fields.has(key.toLowerCase()));
  const isOfAddon = crds.some((crd) =>
    addons.owns({ apiVersion: `${at(crd, 'spec', 'group')}/v1`, kind: at(crd, 'spec', 'names', 'kind') }),
  );
  return ({ texts, examples }) =>
    [...texts.values()].some(
      (text) => mentions(text) || (isOfAddon && after.setup.length > 0 && SIGN_OF_POD.test(text)),
    ) || examples.some((example) => manifestsOf(example).some(mayFit));
}

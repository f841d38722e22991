// The objects of an install that a page's commands go on to change. The rest of an install is never stored.

import { withValue } from '../../base/json.js';
import { isCrd } from '../../model/kube/discovery.js';
import { kindOf, nameOf } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { Manifest } from '../../model/source/manifest.js';
import { wholeFile } from '../../model/source/snippet.js';
import type { Page } from './example.js';
import { shownOn } from './example.js';
import type { RemoteFile } from './remote.js';
import { readYaml } from './yaml/read.js';

/** The names that the page's commands change, and that it does not define itself. */
export function namesChangedOn(page: Page): Set<string> {
  const commands = page.examples.flatMap(({ kubectl }) => (kubectl?.effect === 'changes' ? [kubectl] : []));
  const own = new Set(shownOn(page).map(nameOf));
  return new Set(
    commands.flatMap(({ targets }) => targets.map(({ name }) => name)).filter((name) => name && !own.has(name)),
  );
}

/** An installed workload is there to be patched, and starts no pod. Undefined for one that cannot be kept from that. */
export function atRest(manifest: Manifest): Manifest | undefined {
  const { value } = manifest;
  if (isCrd(value) || (templateOf(value) && !['Deployment', 'StatefulSet'].includes(kindOf(value)))) return undefined;
  return { ...manifest, text: undefined, value: templateOf(value) ? withValue(value, ['spec', 'replicas'], 0) : value };
}

/** The page, with such objects from each install that the lock pins, whichever page applies it. */
export function withInstalled(page: Page, pinned: ReadonlyMap<string, RemoteFile> | undefined): Page {
  const names = pinned ? [...namesChangedOn(page)] : [];
  if (!pinned || names.length === 0) return page;
  const texts = new Map(page.texts);
  const installed = [...pinned].flatMap(([url, file]) => {
    const documents = file.is === 'install' ? names.flatMap((name) => file.documentsNamed(name)) : [];
    if (documents.length === 0) return [];
    const text = documents.join('\n---\n');
    texts.set(url, text);
    return readYaml(wholeFile(url, text), { verb: 'show', inFile: true }).actions.flatMap(
      ({ manifest }) => atRest(manifest) ?? [],
    );
  });
  return { ...page, texts, linked: [...page.linked, ...installed] };
}

// What a page refers to and another page of its site defines.
import { posix } from 'node:path';
import { stringAt, walk } from '../../base/json.js';
import { isCrd } from '../../model/kube/discovery.js';
import { apiVersionOf, groupKindOf, kindOf, nameOf } from '../../model/kube/objects.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Manifest } from '../../model/source/manifest.js';
import { manifestsOf, type Page, shownOn } from '../../read/reader/example.js';
import { isUrl } from '../../read/reader/files.js';
import { targetsIn } from '../../read/reader/links.js';
import { isDocsPage } from '../../read/workspace/file-types.js';
import { ancestorsOf, inside } from '../../read/workspace/workspace.js';

/** The pages of the whole site, whichever of them a command names. Each is undefined if it cannot be read. */
export interface OtherPages {
  all(): string[];
  text(path: string): string | undefined;
  page(path: string): Page | undefined;
}

/** How a link may leave out the end of a page's path. */
const ENDINGS = ['.md', '.mdx', '.rst', '.adoc', '/index.md', '/_index.md', '/README.md'];

const CLASS_IN_USE = /priorityClassName: *["']?([\w.-]+)/g;

/** The names that a page's text gives to objects, and the kinds of its CRDs. It may hold more than that. */
const namesIn = (text: string): string[] =>
  [...text.matchAll(/\b(?:name|kind): *["']?([\w.-]+)/g)].map(([, name = '']) => name);

/** The page, with the objects that it mentions and that a page which it links to, or the site's install, defines. */
export function withBorrowed(page: Page, others: OtherPages): Page {
  const own = shownOn(page);
  if (own.length === 0) return page;
  const text = page.texts.get(page.path) ?? '';
  const defined = new Set(own.map(idOf));
  const mentioned = new Set(own.flatMap(stringsIn));
  const borrowed: Manifest[] = [];
  const texts = new Map(page.texts);

  const borrow = (path: string, isWanted: (manifest: Manifest) => boolean): void => {
    if (path === page.path) return;
    const lender = others.page(path);
    const definitions = definitionsOn(lender);
    // An object mostly follows what it refers to, which is then mentioned too. The way back finds those that come after it.
    for (const manifest of [...definitions.toReversed(), ...definitions]) {
      const { value, snippet } = manifest;
      const name = isCrd(value) ? stringAt(value, 'spec', 'names', 'kind') : nameOf(value);
      if (!mentioned.has(name ?? '') || defined.has(idOf(value)) || !isWanted(manifest)) continue;
      defined.add(idOf(value));
      for (const word of isCrd(value) ? [] : stringsIn(value)) mentioned.add(word);
      borrowed.push(manifest);
      for (const file of [path, snippet.file]) {
        texts.set(file, lender?.texts.get(file) ?? '');
        page.inputs.paths.add(file);
      }
    }
  };

  for (const path of linkedPages(page.path, text, others)) borrow(path, () => true);
  for (const name of new Set(classesUsedIn(text))) {
    const id = `scheduling.k8s.io/PriorityClass/${name}`;
    if (defined.has(id)) continue;
    const naming = others.all().filter((path) => others.text(path)?.includes(name));
    for (const path of naming) page.inputs.paths.add(path);
    for (const path of pagesThatInstall(name, naming, others)) borrow(path, ({ value }) => idOf(value) === id);
  }
  return { ...page, texts, linked: [...page.linked, ...borrowed] };
}

/** A quick test of a page's text for whether it could borrow from the `lenders`. Undefined if no page could. */
export function borrowerTest(lenders: string[], others: OtherPages): ((text: string) => boolean) | undefined {
  const defining = lenders.filter((path) => definitionsOn(others.page(path)).length > 0);
  // Whether a class is taken for granted depends on the pages that use it, too.
  const used = lenders.flatMap((path) => classesUsedIn(others.text(path) ?? ''));
  if (defining.length === 0 && used.length === 0) return undefined;
  const names = [...used, ...defining.flatMap((path) => namesIn(others.text(path) ?? ''))];
  // A link to an index page names only its folder.
  const stems = defining.map((path) => posix.parse(path.replace(/\/(?:_?index|README)\.\w+$/, '')).name);
  return (text) =>
    classesUsedIn(text).some((name) => names.includes(name)) ||
    targetsIn(text).some(
      (target) => /(?:README\.md|index\.md|\.\/?)$/.test(target) || stems.some((stem) => target.includes(stem)),
    );
}

const idOf = (object: unknown): string => `${groupKindOf(object)}/${nameOf(object)}`;

const classesUsedIn = (text: string): string[] => [...text.matchAll(CLASS_IN_USE)].map(([, name = '']) => name);

/** An object's own name refers to nothing. */
function stringsIn(object: unknown): string[] {
  return [...walk(object)].flatMap(([path, value]) =>
    typeof value === 'string' && path.join('.') !== 'metadata.name' ? [value] : [],
  );
}

/** Core objects, such as a namespace or a Secret, are left out: a stub does for them, and cannot be at fault. */
function definitionsOn(page: Page | undefined): Manifest[] {
  return (page?.examples ?? [])
    .filter(({ skip }) => !skip)
    .flatMap(manifestsOf)
    .filter(
      ({ value, role }) =>
        kindOf(value) && apiVersionOf(value).includes('/') && role !== 'outline' && role !== 'counter-example',
    );
}

/** A link is from the page's folder or, where each page is served as a folder, from the page. One with a leading slash is from some folder above. */
function linkedPages(page: string, text: string, others: OtherPages): string[] {
  const targets = targetsIn(text).filter(
    (target) => !isUrl(target) && (isDocsPage(target) || !/\.[a-z]{2,4}$/.test(target)),
  );
  return targets.slice(0, LIMITS.filesPerPage).flatMap((target) => {
    const bases = target.startsWith('/') ? ancestorsOf(page) : [posix.dirname(page), page];
    const paths = bases.flatMap((base) => inside(posix.join(base, target)) ?? []);
    const files = isDocsPage(target) ? paths : paths.flatMap((path) => ENDINGS.map((ending) => path + ending));
    return files.find((file) => others.text(file) !== undefined) ?? [];
  });
}

/** The pages that define a PriorityClass, if several others take it for granted. One page alone has forgotten it. */
function pagesThatInstall(name: string, naming: string[], others: OtherPages): string[] {
  const defining = naming.filter((path) => {
    const text = others.text(path) ?? '';
    return text.includes('kind: PriorityClass') && namesIn(text).includes(name);
  });
  const using = naming.filter(
    (path) => !defining.includes(path) && classesUsedIn(others.text(path) ?? '').includes(name),
  );
  return using.length > 1 ? defining : [];
}

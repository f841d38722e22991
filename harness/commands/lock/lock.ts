// Works out what the lock should hold.
import { builtInAddons } from '../../addons/built-in.js';
import { ADDON_NAMES } from '../../addons/names.js';
import { type Fields, stringAt } from '../../base/json.js';
import type { Task } from '../../base/task.js';
import { isCrd } from '../../model/kube/discovery.js';
import { groupKindOf } from '../../model/kube/objects.js';
import { emptyLock, type Lock, type Section } from '../../read/config/lock.js';
import { remoteCrdsOf } from '../../read/config/remote-crds.js';
import { type Page, shownOn } from '../../read/reader/example.js';
import { openSite } from '../check/check.js';
import { customObjectsOf } from '../check/custom-objects.js';
import { fixturesFor } from '../check/fixtures.js';
import type { Project } from '../check/project.js';
import { catalogUrl, fetchAll } from './fetch.js';
import { pinnedBy } from './pinned.js';

export interface Locked {
  lock: Lock;
  /** What is needed and has no pin, each with the reason. */
  unpinned: string[];
}

/** `fetching` says which of the needed entries are fetched. One that cannot be keeps its old pin. */
export async function lockFor(
  project: Project,
  old: Lock,
  fetching: 'none' | 'new' | 'all',
  task: Task,
): Promise<Locked> {
  const { config, options } = project;
  const hosts = config.hosts ?? [];
  const lock = emptyLock();
  const unpinned = new Set<string>();
  const pin = async (section: Section, names: string[]): Promise<void> => {
    const distinct = [...new Set(names)];
    lock[section] = Object.fromEntries(Object.entries(old[section]).filter(([name]) => distinct.includes(name)));
    const wanted = distinct
      .filter((name) => fetching === 'all' || !old[section][name])
      .map((name) => ({ section, name }));
    const fetched = await fetchAll(fetching === 'none' ? [] : wanted, hosts, task);
    for (const each of wanted) {
      const result = fetched.get(each);
      if (result && !(result instanceof Error)) lock[section][each.name] = result;
      else unpinned.add(result?.message ?? `${each.name} is not pinned`);
    }
  };
  const pagesOf = (some: Project): Page[] => [...openSite(some).pages()];

  const bare = pagesOf(project);
  await pin(
    'manifests',
    bare.flatMap(({ urls = [] }) => urls),
  );
  for (const section of ['charts', 'kustomizations'] as const)
    await pin(
      section,
      bare.flatMap((page) => page[section] ?? []),
    );
  await pin('crds', remoteCrdsOf(config));
  // What was just pinned may both define kinds and use them.
  const onLost = ({ message }: Error): void => void unpinned.add(message.replace(/\.$/, ''));
  const pinned = await pinnedBy(lock, { hosts, isOffline: Boolean(options.offline), task, onLost });
  const { crds } = await fixturesFor({ ...project, pinned });
  const pages = pinned.files.size > 0 ? pagesOf({ ...project, pinned }) : bare;
  if (catalogUrl()) await pin('catalog', unservedKinds(pages, [...crds, ...pinned.crds.manifests]));
  else lock.catalog = old.catalog;
  return { lock, unpinned: [...unpinned] };
}

/** As the catalogue names them. */
function unservedKinds(pages: Page[], crds: Fields[]): string[] {
  const addons = builtInAddons([...ADDON_NAMES]);
  const served = new Set(
    [...crds, ...pages.flatMap(shownOn).filter(isCrd)].map(
      (crd) => `${stringAt(crd, 'spec', 'group')}/${stringAt(crd, 'spec', 'names', 'kind')}`,
    ),
  );
  return pages
    .flatMap((page) => page.examples.flatMap((example) => customObjectsOf(example, page, addons)))
    .map(groupKindOf)
    .filter((kind) => !served.has(kind) && /^[a-z\d][^/]*\/[A-Za-z\d]+$/.test(kind))
    .map((kind) => kind.toLowerCase());
}

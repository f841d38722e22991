// Which files of a project are pages, going by their paths alone.

import { InputError } from '../../base/errors.js';
import { CONFIG_FILES, configFilesIn } from '../../read/config/read.js';
import { isDocsPage, isUnreadPage, isYaml } from '../../read/workspace/file-types.js';
import { baseOf, filesFor, filesUnder, isFoundFromRoot } from '../../read/workspace/find-files.js';
import { configPath, globMatcher, isBareName, listMatcher } from '../../read/workspace/patterns.js';
import { isWithin, typeAt } from '../../read/workspace/workspace.js';
import { count } from '../../report/text.js';
import { asTyped, fixtureFilesOf, type Project } from './project.js';

export interface Listing {
  /** Docs pages, files that a command names, and the YAML files of a folder that has no docs page. */
  pages: Set<string>;
  /** The YAML files beside the pages of a named folder. Each is tried if it is a whole manifest that no page applies. */
  manifests: Set<string>;
  /** The other YAML files that the search met. They may be test data, so they are only counted. */
  strays: string[];
  warnings: string[];
}

/** The files that one path, or one list of the config, stands for. */
interface Search {
  files: string[];
  isNamed(file: string): boolean;
}

/** By Go's convention, this holds input for tests, which is often wrong on purpose. */
const TEST_DATA = /(^|\/)testdata\//;

const isPageOrYaml = (file: string): boolean => isDocsPage(file) || isUnreadPage(file) || isYaml(file);

export function listProject(project: Project): Listing {
  const { workspace, readable, targets, config, isExcluded } = project;
  const candidates = filesToMatch(project);
  const searches = targets.length > 0 ? searchTargets(project) : searchConfig(project, candidates);
  const warnings: string[] = [];
  const notExamples = new Set([...fixtureFilesOf(project), ...CONFIG_FILES, project.configFile.path]);
  const ignored = new Set<string>();
  const isListed = (file: string): boolean => {
    if (!isDocsPage(file) && !isYaml(file)) return false;
    if (notExamples.has(file) || isExcluded(file)) return false;
    if (typeAt(workspace, file) !== 'file') {
      warnings.push(`${file} is not read: it is a link to nothing or out of the root, or its name is not UTF-8.`);
      return false;
    }
    if (!readable.includes(workspace.resolve(file).real)) ignored.add(file);
    return !ignored.has(file);
  };
  const pages = new Set(targets.filter((target) => typeAt(workspace, target) === 'file' && readable.includes(target)));
  const [manifests, strays] = [new Set<string>(), new Set<string>()];
  for (const { files, isNamed } of searches) {
    const hasPages = files.some(isDocsPage);
    for (const file of files.filter(isListed)) {
      if (isDocsPage(file) || !hasPages) pages.add(file);
      else (isNamed(file) ? manifests : strays).add(file);
    }
  }
  // Every work tree has ignored files, so they are news only where the user chose the folder.
  if (ignored.size > 0 && (targets.length > 0 || config.pages))
    warnings.push(`git ignores ${someOf([...ignored])}. Such a file is tried only if the command names it.`);
  return {
    pages: new Set([...pages].sort()),
    manifests: new Set([...manifests].filter((file) => !pages.has(file)).sort()),
    strays: [...strays].filter((file) => !pages.has(file) && !manifests.has(file)),
    warnings: [...new Set([...warnings, ...unreadFormats(searches, project), ...idleEntriesOf(project, candidates)])],
  };
}

const MOST_NAMED = 5;

const someOf = (files: string[]): string =>
  files.slice(0, MOST_NAMED).join(', ') + (files.length > MOST_NAMED ? `, and ${files.length - MOST_NAMED} more` : '');

function unreadFormats(searches: Search[], { isExcluded }: Project): string[] {
  const unread = [...new Set(searches.flatMap(({ files }) => files))].filter(
    (file) => isUnreadPage(file) && !isExcluded(file),
  );
  if (unread.length === 0) return [];
  return [
    `docprobe reads only Markdown, reStructuredText and AsciiDoc, so it misses the examples of ${count(unread.length, 'page')}: ${someOf(unread)}.`,
  ];
}

function searchTargets({ workspace, targets }: Project): Search[] {
  return targets.map((target) => ({
    files: filesFor(workspace, target),
    isNamed: (file: string) => TEST_DATA.test(`${target}/`) || !TEST_DATA.test(file),
  }));
}

function searchConfig({ workspace, config: { pages } }: Project, candidates: string[]): Search[] {
  if (!pages) return [{ files: filesUnder(workspace, '.'), isNamed: () => false }];
  const files = candidates.filter(listMatcher(pages, workspace));
  return pages.flatMap((entry): Search[] => {
    if (entry.startsWith('!')) return [];
    // `examples` also matches test/examples, but names only the folder of the root.
    const named = listMatcher([typeAt(workspace, configPath(entry)) ? `./${entry}` : entry], workspace);
    const isNamed = (file: string): boolean => named(file) && (TEST_DATA.test(`${entry}/`) || !TEST_DATA.test(file));
    const matched = files.filter(listMatcher([entry], workspace));
    return [
      { files: matched.filter(named), isNamed },
      { files: matched.filter((file) => !isYaml(file)), isNamed },
    ];
  });
}

/** The pages and YAML files that entries of the config can match. Naming a hidden folder has it searched. */
function filesToMatch({ workspace, config: { pages = [], exclude = [], proposals = [] } }: Project): string[] {
  const entries = [...pages, ...exclude, ...proposals];
  if (entries.length === 0) return [];
  const bases = entries
    .map((entry) => configPath(entry))
    .map((path) => (typeAt(workspace, path) ? path : baseOf(path)));
  const files = ['.', ...bases.filter((base) => !isFoundFromRoot(workspace, base))].flatMap((base) =>
    filesFor(workspace, base),
  );
  return [...new Set(files)].filter(isPageOrYaml);
}

/** A warning for each part of the config that has no effect, or more than it seems to, since that is most likely a mistake. */
function idleEntriesOf({ workspace, config, configFile, options }: Project, files: string[]): string[] {
  const lists = (['pages', 'exclude', 'proposals'] as const).map((key) => ({ key, entries: config[key] ?? [] }));
  const warnings = lists.flatMap(({ key, entries }) =>
    entries.flatMap((entry, index) => {
      const where = `\`${entry}\` in \`${key}\` of ${configFile.path}`;
      const matched = files.filter(listMatcher([entry.replace(/^!/, '')], workspace, key === 'proposals'));
      if (matched.length === 0) return [`${where} matches no page or YAML file.`];
      const deeper =
        isBareName(entry) && typeAt(workspace, configPath(entry))
          ? matched.filter((file) => !isWithin(file, configPath(entry)))
          : [];
      if (deeper.length > 0 && key !== 'proposals')
        return [
          `${where} also matches ${someOf(deeper)}. Write \`/${entry}\` for the root's alone, or \`**/${entry}\` for all.`,
        ];
      if (!entry.startsWith('!') || !matched.every(listMatcher(entries.slice(0, index + 1), workspace))) return [];
      const remedy =
        'As in a .gitignore, `!` cannot reach into a folder that is matched whole: write `folder/*` for it.';
      return [`${where} has no effect. ${remedy}`];
    }),
  );
  const urls = Object.values(config.urls ?? {}).filter((folder) => !typeAt(workspace, folder));
  const [first, ...others] = options.config === undefined ? configFilesIn(workspace) : [];
  return [
    ...warnings,
    ...urls.map((folder) => `\`${folder}\` in \`urls\` of ${configFile.path} does not exist.`),
    ...others.map((other) => `${other} is ignored, since there is a ${first}. Keep one of them.`),
  ];
}

/** Refuses a target that stands for no page in any of the projects, since that is most likely a typo. */
export function requireTargets(...projects: [Project, ...Project[]]): void {
  const [{ root, targets, workspace }] = projects;
  for (const target of targets) {
    const isPage = (file: string): boolean => file === target || isPageOrYaml(file);
    if (projects.some((project) => filesFor(project.workspace, target).some(isPage))) continue;
    const problem = workspace.resolve(target).type
      ? 'holds no Markdown, reStructuredText, AsciiDoc or YAML file'
      : 'does not exist';
    throw new InputError('NO_SUCH_PAGE', `${asTyped(root, target)} ${problem}. Check the path.`);
  }
}

/** Tests a path against the command's paths, or else the config's `pages`. The file need not exist. */
export const targetMatcher = ({ targets, config, workspace }: Project): ((path: string) => boolean) =>
  targets.length > 0 ? globMatcher(targets) : listMatcher(config.pages ?? ['.'], workspace);

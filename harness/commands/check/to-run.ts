// From results to a saved run, with all that they rest on.

import { toolVersion } from '../../base/package.js';
import type { Run } from '../../model/result/schema.js';
import { LOCK_FILE } from '../../read/config/defaults.js';
import type { Page } from '../../read/reader/example.js';
import { tryGit } from '../../read/workspace/git/git.js';
import { readHead } from '../../read/workspace/git/revisions.js';
import { typeAt } from '../../read/workspace/workspace.js';
import { fixtureFilesOf, type Project } from './project.js';
import type { Tried } from './runner.js';

const unlessEmpty = (list: string[]): string[] | undefined => (list.length > 0 ? [...new Set(list)] : undefined);

/** A run as it would be read back from JSON, with no undefined fields. */
const saved = (run: Run): Run =>
  Object.fromEntries(Object.entries(run).filter(([, value]) => value !== undefined)) as Run;

export function toRun({ judged, environment, overrides, fixtures, warnings }: Tried): Run {
  return saved({
    schemaVersion: 1,
    kind: 'run',
    toolVersion,
    environment,
    overrides: unlessEmpty(overrides),
    fixtures,
    warnings: unlessEmpty(warnings),
    examples: judged.map(({ result }) => result),
  });
}

/** The run with the work tree's commit, which is dirty if any file behind the results differs from it. */
export function withRevision(run: Run, project: Project, pages: Page[]): Run {
  const { root, workspace, configFile } = project;
  const hasConfig = !configFile.outside && typeAt(workspace, configFile.path);
  const hasLock = typeAt(workspace, LOCK_FILE);
  const shared = [...(hasConfig ? [configFile.path] : []), ...(hasLock ? [LOCK_FILE] : []), ...fixtureFilesOf(project)];
  const files = [...shared, ...pages.flatMap(({ texts }) => [...texts.keys()])];
  const realPathOf = (file: string): string => (typeAt(workspace, file) ? workspace.resolve(file).real : file);
  const head = readHead(root, files.map(realPathOf));
  if (!head) return run;
  const uncommitted = shared.filter((file) => head.edited.includes(realPathOf(file)));
  const overrides = [...(run.overrides ?? []), ...uncommitted.map((file) => `${file}, not as committed`)];
  return saved({
    ...run,
    revision: { commit: head.commit, dirty: head.dirty, ...browsableAt(root, head.commit) },
    overrides: unlessEmpty(overrides),
  });
}

/** Only a public forge is named, since a report is pasted into public places. */
function browsableAt(root: string, commit: string): { url?: string } {
  const [remote = '', prefix = ''] = [
    ['remote', 'get-url', 'origin'],
    ['rev-parse', '--show-prefix'],
  ].map((args) => tryGit(root, args)?.toString().trim());
  const [, forge, repository] = /\b(github\.com|gitlab\.com)[:/]([\w./-]+?)(?:\.git)?\/?$/.exec(remote) ?? [];
  return forge ? { url: `https://${forge}/${repository}/blob/${commit}/${prefix}`.replace(/\/$/, '') } : {};
}

/** The run with an account of what was not tried. */
export function withOmissions(run: Run, warnings: string[], untriedManifests: string[]): Run {
  return saved({
    ...run,
    warnings: unlessEmpty([...warnings, ...(run.warnings ?? [])]),
    untriedManifests: untriedManifests.length || undefined,
  });
}

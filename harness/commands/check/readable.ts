// Which files a page may have docprobe read, and so put in a report: the repository's, and those that the user names.

import type { Config } from '../../read/config/schema.js';
import { isDocsPage } from '../../read/workspace/file-types.js';
import { baseOf } from '../../read/workspace/find-files.js';
import { type Membership, trackedIn } from '../../read/workspace/git/repository-files.js';
import { configPath } from '../../read/workspace/patterns.js';
import type { Readable } from '../../read/workspace/restricted.js';
import { isWithin, typeAt, type Workspace } from '../../read/workspace/workspace.js';

interface Subject {
  root: string;
  workspace: Workspace;
  targets: string[];
  isInRepository: Membership;
}

/** `isInRepository` is asked last, since it starts git. */
export function readableFor(
  { targets, workspace, isInRepository }: Subject,
  { pages = [], urls = {} }: Config,
): Readable {
  const entries = [...pages.filter((entry) => !entry.startsWith('!')).map(configPath), ...Object.values(urls)];
  const named = [...targets, ...entries]
    .map((path) => (typeAt(workspace, path) ? path : baseOf(path)))
    .filter((path) => path !== '.');
  // A named folder that git ignores is the user's choice, whole. Of another, only generated pages are.
  const isChosen = (real: string): boolean =>
    named.some((path) => isWithin(real, path) && (isDocsPage(real) || !isInRepository(path)));
  return {
    includes: (real) => named.some((path) => isWithin(path, real)) || isChosen(real) || isInRepository(real),
    whyNot: 'git ignores it',
  };
}

/** A bug report is a stranger's text, and what it names may end in a public bundle. */
export function readableForReport({ root, targets }: Subject): Readable {
  const isTracked = trackedIn(root);
  return { includes: (real) => targets.includes(real) || isTracked(real), whyNot: 'git does not track it' };
}

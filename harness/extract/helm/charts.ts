// The charts of a repository.
import { posix } from 'node:path';
import { filesUnder } from '../../workspace/find-files.js';
import { ancestorsOf, type Workspace } from '../../workspace/workspace.js';

/** By Go's and Helm's conventions, charts in such folders are input for tests. */
const FOR_TESTS = /(?:^|\/)(?:testdata|tests?|vendor|hack)\//;

const found = new WeakMap<Workspace, string[]>();

/** The folders of the charts that are neither subcharts nor test data. The search is made once, and is no page's input. */
export function chartFoldersIn(workspace: Workspace): string[] {
  const known = found.get(workspace);
  if (known) return known;
  const all = filesUnder(workspace, '.').filter(
    (path) => posix.basename(path) === 'Chart.yaml' && !FOR_TESTS.test(path),
  );
  const folders = all.map((path) => posix.dirname(path));
  const tops = folders.filter((folder) => !ancestorsOf(folder).some((each) => folders.includes(each)));
  found.set(workspace, tops);
  return tops;
}

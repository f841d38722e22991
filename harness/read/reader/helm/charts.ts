// The charts of a repository.
import { posix } from 'node:path';
import { at, stringAt } from '../../../base/json.js';
import { absentDependencies, standInFor } from '../../../model/kube/subcharts.js';
import { LIMITS } from '../../../model/source/limits.js';
import { decode } from '../../workspace/encoding.js';
import { filesUnder } from '../../workspace/find-files.js';
import { ancestorsOf, readText, typeAt, Unreadable, type Workspace } from '../../workspace/workspace.js';
import type { Surroundings } from '../applied-files.js';
import type { Chart, HelmUse } from '../commands.js';
import { parseYaml, YamlProblem } from '../yaml/parse.js';

/** Charts in such folders are not the ones that a project publishes. */
const UNPUBLISHED = /(?:^|\/)(?:testdata|tests?|vendor|hack|examples?|samples?|demos?)\//;

const found = new WeakMap<Workspace, string[]>();

/** The folders of the charts that are neither subcharts, samples nor test data. The search is made once, and is no page's input. */
export function chartFoldersIn(workspace: Workspace): string[] {
  const known = found.get(workspace);
  if (known) return known;
  const all = filesUnder(workspace, '.').filter(
    (path) => posix.basename(path) === 'Chart.yaml' && !UNPUBLISHED.test(path),
  );
  const folders = all.map((path) => posix.dirname(path));
  const tops = folders.filter((folder) => !ancestorsOf(folder).some((each) => folders.includes(each)));
  found.set(workspace, tops);
  return tops;
}

/** Undefined if the folder holds no chart. What does not parse is left for helm to refuse. */
export function chartAt(workspace: Workspace, folder: string): Chart | undefined {
  const dataOf = (name: string): unknown => {
    try {
      return parseYaml(readText(workspace, posix.join(folder, name), LIMITS.fileBytes) ?? '')[0]?.value;
    } catch (error) {
      if (error instanceof YamlProblem || error instanceof Unreadable) return undefined;
      throw error;
    }
  };
  if (typeAt(workspace, posix.join(folder, 'Chart.yaml')) !== 'file') return undefined;
  const metadata = dataOf('Chart.yaml');
  const [name, version] = [stringAt(metadata, 'name') ?? '', String(at(metadata, 'version'))];
  return { folder, name, version, metadata, values: dataOf('values.yaml') };
}

/** Gives the files of a published chart, if the lock has it. */
type Pinning = (reference: string, repo: string, version: string | undefined, around: Surroundings) => HelmUse['chart'];

/** The chart with copies of its files. They join the page's texts, so that a change to one tries it again. */
export function withFiles(chart: Chart, around: Surroundings, pinned: Pinning): NonNullable<HelmUse['chart']> {
  return { ...chart, files: Object.fromEntries(copiesOf(chart, around, [chart.folder], pinned)) };
}

/** With what `helm dependency build` would add: each dependency that is at a `file://` path or pinned, and a stub for any other. */
function copiesOf(
  { folder, metadata }: Chart,
  around: Surroundings,
  above: string[],
  pinned: Pinning,
): [string, Uint8Array][] {
  const own = filesOf(folder, around);
  const added = absentDependencies(
    metadata,
    own.map(([path]) => path),
  ).flatMap((dependency): [string, Uint8Array][] => {
    const [, relative] = /^file:\/\/(?!\/)(.+)/.exec(stringAt(dependency, 'repository') ?? '') ?? [];
    const path = posix.join(folder, relative ?? '.').replace(/\/$/, '');
    const local = above.includes(path) || path.startsWith('..') ? undefined : chartAt(around.workspace, path);
    const [name = '', repository = '', version] = ['name', 'repository', 'version'].map((key) =>
      stringAt(dependency, key),
    );
    const reference = repository.startsWith('oci:') ? `${repository.replace(/\/$/, '')}/${name}` : name;
    const files = local
      ? copiesOf(local, around, [...above, path], pinned)
      : Object.entries(pinned(reference, repository, version, around)?.files ?? {});
    if (files.length === 0) return standInFor(dependency).map(([file, text]) => [file, Buffer.from(text)]);
    return files.map(([file, bytes]) => [`charts/${name}/${file}`, bytes]);
  });
  if (own.length + added.length > LIMITS.filesPerChart) throw overLimit(folder);
  return [...own, ...added];
}

const overLimit = (folder: string): Error =>
  new Unreadable('TOO_LARGE', `the chart in ${folder} is over a limit on its files`);

function filesOf(folder: string, { workspace, inputs, files }: Surroundings): [string, Uint8Array][] {
  inputs.trees.add(workspace.resolve(folder).real);
  let bytes = 0;
  return filesUnder(workspace, folder).map((path, index) => {
    const content = workspace.read(path, LIMITS.fileBytes) ?? new Uint8Array();
    bytes += content.length;
    if (index >= LIMITS.filesPerChart || bytes > LIMITS.fileBytesPerPage) throw overLimit(folder);
    if (!files.texts.has(path)) files.texts.set(path, decode(content).replace(/\r\n?/g, '\n'));
    return [posix.relative(`/${folder}`, `/${path}`), content];
  });
}

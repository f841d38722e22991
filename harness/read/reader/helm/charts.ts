// The charts of a repository.
import { posix } from 'node:path';
import { at, stringAt } from '../../../base/json.js';
import { LIMITS } from '../../../model/source/limits.js';
import { decode } from '../../workspace/encoding.js';
import { filesUnder } from '../../workspace/find-files.js';
import { ancestorsOf, readText, typeAt, Unreadable, type Workspace } from '../../workspace/workspace.js';
import type { Surroundings } from '../applied-files.js';
import type { Chart, HelmUse } from '../shell/tried.js';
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

/** The chart with copies of its files. They join the page's texts, so that a change to one tries it again. */
export function withFiles(chart: Chart, { workspace, inputs, files }: Surroundings): NonNullable<HelmUse['chart']> {
  const { folder } = chart;
  inputs.trees.add(workspace.resolve(folder).real);
  const copies: [string, Uint8Array][] = [];
  let bytes = 0;
  for (const path of filesUnder(workspace, folder)) {
    const content = workspace.read(path, LIMITS.fileBytes) ?? new Uint8Array();
    bytes += content.length;
    if (
      copies.push([posix.relative(`/${folder}`, `/${path}`), content]) > LIMITS.filesPerChart ||
      bytes > LIMITS.fileBytesPerPage
    )
      throw new Unreadable('TOO_LARGE', `the chart in ${folder} is over a limit on its files`);
    if (!files.texts.has(path)) files.texts.set(path, decode(content).replace(/\r\n?/g, '\n'));
  }
  return { ...chart, files: Object.fromEntries(copies) };
}

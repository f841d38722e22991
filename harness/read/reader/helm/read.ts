// From a helm command, or from `--set` flags that stand alone, to the chart and the values that are rendered for it.
import { posix } from 'node:path';
import type { Skip } from '../../../model/result/fault.js';
import type { Place } from '../../../model/source/snippet.js';
import { guarded } from '../applied-files.js';
import type { Chart, HelmValues } from '../commands.js';
import { type Content, emptyContent, faulty, skipped } from '../example.js';
import { splitPair } from '../kubectl/parse.js';
import { isVague } from '../kubectl/vague.js';
import { PLACEHOLDER } from '../placeholders.js';
import { unwrapped } from '../shell/programs.js';
import type { Sources } from '../shell/sources.js';
import { chartAt, withFiles } from './charts.js';
import { pinnedChart } from './published.js';
import { keysInFlag, readValues } from './values.js';

interface Helm {
  operands: string[];
  flags: [name: string, value: string][];
}

const SHORT_FLAGS: Record<string, string> = {
  f: 'values',
  n: 'namespace',
  l: 'labels',
  s: 'show-only',
  o: 'output',
  h: 'help',
  i: 'install',
  g: 'generate-name',
};
const TAKES_VALUE =
  /^(?:set(?:-\w+)?|values|namespace|version|repo|timeout|description|labels|output(?:-dir)?|show-only|name(?:-template)?|post-renderer(?:-args)?|username|password|(?:ca|cert|key)-file|keyring|history-max|api-versions|kube(?:config|-(?!insecure)[a-z-]+))$/;
const COMMON_FLAGS =
  /^(?:set|set-string|values|namespace|create-namespace|version|wait|timeout|install|repo|reuse-values)$/;
/** These take text and no path. */
const SETTERS = ['set', 'set-string', 'set-json', 'set-literal'];
const PLAIN_NAME = /^[a-z\d](?:[a-z\d-]{0,50}[a-z\d])?$/;

/** Undefined for another program, and for a helm command that renders nothing. */
export function readHelm(words: string[], sources: Sources): Content | undefined {
  if (words[0]?.startsWith('--set')) {
    const { values } = valuesOf(parse(words), sources);
    return { ...skipped('', 'helm-values', 'they are flags for a Helm chart'), helm: { values } };
  }
  const [program = '', ...rest] = unwrapped(words);
  if (!/^(?:.*\/|microk8s\.)?helm3?$/.test(program)) return undefined;
  const helm = parse(rest);
  const [verb = '', first = '', second] = helm.operands;
  const flag = (wanted: string): string | undefined => helm.flags.findLast(([name]) => name === wanted)?.[1];
  if (!['install', 'upgrade', 'template'].includes(verb) || first === '' || flag('help')) return undefined;

  return guarded(sources.place, () => {
    const reference = second ?? first;
    const [local] = sources.candidates(reference).flatMap((folder) => chartAt(sources.around.workspace, folder) ?? []);
    const published = local ? undefined : publishedAs(reference, flag('version'), sources);
    const own = local ?? (published?.pinned ? undefined : published?.chart);
    const fetched = own ? undefined : pinnedChart(reference, flag('repo'), flag('version'), sources.around);
    const chart = own ?? fetched;
    const namedBy = local ? 'path' : 'name';
    const { values, skip } = valuesOf(helm, sources);
    const rareFlags = { verb, names: helm.flags.flatMap(([name]) => (COMMON_FLAGS.test(name) ? [] : name)) };
    if (!chart) {
      const message = `its chart, ${reference}${flag('version') ? ` ${flag('version')}` : ''}, is not in the repository`;
      // This throws for a folder that is withheld.
      for (const folder of sources.candidates(reference)) sources.around.workspace.resolve(folder);
      const absent: Skip = { code: 'other-chart', message, pinned: published?.pinned };
      return { ...emptyContent(''), skip: absent, helm: { values, namedBy, rareFlags } };
    }
    const plain = (name: string | undefined): string | undefined => (PLAIN_NAME.test(name ?? '') ? name : undefined);
    const miscount = miscountOf(helm);
    if (miscount) return faulty('', { rule: 'render-fails', message: miscount, place: sources.place });
    const isWhole = !skip && givesAllValues(helm, values, sources.place);
    const use = {
      values,
      isWhole,
      rareFlags,
      release: second && isMeantAsName(first) ? first : undefined,
      namespace: plain(flag('namespace')),
      makesNamespace: verb === 'template' || flag('create-namespace') !== undefined || flag('dry-run') !== undefined,
    };
    return {
      ...emptyContent(''),
      skip,
      helm: { ...use, namedBy, chart: fetched ?? withFiles(chart, sources.around, pinnedChart) },
    };
  });
}

/** Such a word is for helm to judge. `RELEASE` and `release_name` are blanks. */
const isMeantAsName = (word: string): boolean =>
  PLAIN_NAME.test(word) ||
  (/^\w[\w.-]*$/.test(word) && /[a-z]/.test(word) && !/name|release/i.test(word) && !isVague(word));

/** `helm template`, which is all that we run, would not notice either of these. */
function miscountOf({ operands: [verb, ...operands], flags }: Helm): string | undefined {
  // A flag that we do not know may have taken an operand as its value.
  const isPlain =
    !operands.some(isVague) &&
    flags.every(([name]) => TAKES_VALUE.test(name) || COMMON_FLAGS.test(name) || name === 'install');
  if (!isPlain) return undefined;
  if (operands.length > 2) return `helm takes a name and a chart, and \`${operands[2]}\` is one word too many`;
  const isNamed =
    operands.length === 2 || verb === 'template' || flags.some(([name]) => /^name(?:-template)?$/.test(name));
  return isNamed ? undefined : `helm ${verb} needs a name for the release, before the chart`;
}

/** An upgrade may keep the release's values, a file of the repository is there to be filled in, and so is a blank. */
function givesAllValues({ operands, flags }: Helm, { keys }: HelmValues, { file }: Place): boolean {
  const isUpgrade = operands[0] === 'upgrade' && !flags.some(([name]) => name === 'install');
  const isOpen = flags.some(
    ([name, value]) => /reuse-values$/.test(name) || (name.startsWith('set') && PLACEHOLDER.test(value)),
  );
  return !isUpgrade && !isOpen && operands.length <= 3 && keys.every(({ place }) => place.file === file);
}

function parse(words: string[]): Helm {
  const helm: Helm = { operands: [], flags: [] };
  const rest = words.values();
  for (const word of rest) {
    const [, written, attached] = /^--([\w.-]+)(?:=(.*))?$/s.exec(word) ?? /^-([a-z])=?(.+)?$/s.exec(word) ?? [];
    const name = written?.length === 1 ? (SHORT_FLAGS[written] ?? written) : written;
    if (name === undefined) helm.operands.push(word);
    else helm.flags.push([name, attached ?? (TAKES_VALUE.test(name) ? (rest.next().value ?? '') : 'true')]);
  }
  return helm;
}

/** The repository's chart that is published or packaged under that name, and the other version that the page pins, if any. */
function publishedAs(
  reference: string,
  version: string | undefined,
  sources: Sources,
): { chart: Chart; pinned?: string } | undefined {
  const { workspace, chartFolders } = sources.around;
  const [, name, packaged] =
    /^(.*?)(?:[-:]v?(\d+\.\d+\.\d[\w.+-]*?))?(?:\.tgz)?$/s.exec(posix.basename(reference)) ?? [];
  // These repositories have a chart for nearly every name.
  if (/(?:^|\/)(?:bitnami(?:charts)?|stable)\//.test(reference)) return undefined;
  const pinned = [version?.replace(/^v/, ''), packaged].find((each) => /^\d/.test(each ?? ''));
  const [chart, other] = chartFolders()
    .flatMap((folder) => chartAt(workspace, folder) ?? [])
    .filter((each) => each.name === name && mayLeadTo(reference, each.folder));
  if (!chart || other) return undefined;
  return pinned === chart.version.replace(/^v/, '') ? { chart } : { chart, pinned };
}

/** A path may start above the root or below it. One that names other folders is of a chart that has moved. */
function mayLeadTo(reference: string, folder: string): boolean {
  if (!reference.startsWith('.') || reference.endsWith('.tgz')) return true;
  const [written = '', real = ''] = [reference.replace(/^(?:\.+\/)+|\/$/g, ''), folder].map(
    (path) => `/${posix.dirname(path)}`,
  );
  return [written, real].includes('/.') || written.endsWith(real) || real.endsWith(written);
}

function valuesOf({ flags }: Helm, sources: Sources): { values: HelmValues; skip?: Skip } {
  const values: HelmValues = { flags: [], documents: [], keys: [] };
  let skip: Skip | undefined;
  for (const [name, value] of flags) {
    if (name === 'values') {
      for (const path of value.split(',')) {
        const file = sources.file(path);
        const read = file && readValues(file);
        values.documents.push(...(read ? [read.json] : []));
        values.keys.push(...(read?.keys ?? []));
        if (!read)
          skip ??= { code: 'readers-file', message: `its values file, ${path}, cannot be read from the repository` };
      }
    } else if (SETTERS.includes(name) || name === 'set-file') {
      values.flags.push(name === 'set-file' ? `--set-string=${splitPair(value)[0]}=file` : `--${name}=${value}`);
      values.keys.push(...keysInFlag(name, value, sources.source));
    }
  }
  return { values, skip };
}

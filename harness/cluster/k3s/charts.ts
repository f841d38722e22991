import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { parse } from 'yaml';
import { EnvironmentError, InputError, messageOf } from '../../base/errors.js';
import { stringAt } from '../../base/json.js';
import type { Task } from '../../base/task.js';
import { absentDependencies, standInFor } from '../../model/kube/subcharts.js';
import type { ObjectGroup } from '../addon-schema.js';
import { addonSpec, addonVersion, definitionsOf } from '../addon-spec.js';
import type { AddonDefinition, ClusterOptions } from '../cluster.js';
import { type Circumstances, environmentData } from '../environment-data.js';
import { baseOf, mirrorVariable } from '../programs/releases/publishers.js';
import { chooseVersions, defaultVersions } from '../versions.js';
import type { ChartData } from './chart-data.js';
import { allHold, type Check, nodeHasGpus } from './ready.js';

/** A chart and how to install it. */
export interface Chart extends ChartData {
  /** Its name in reports. */
  title: string;
  version: string;
  /** The option with which a user chooses its version. */
  versionFlag: string;
  /** Made before any chart is installed. */
  objects?: ObjectGroup;
  isReady: Check;
}

const circumstancesOf = (version: string): Circumstances => ({ version, isolated: true, byHand: false, variables: {} });

/** fake-gpu-operator's chart, then those of the add-ons, in the order of their installing. */
export function chooseCharts(options: ClusterOptions): Chart[] {
  const { fakeGpuOperator: version } = chooseVersions(defaultVersions.k3s, options.versions);
  const data = environmentData<ChartData>('k3s/fake-gpu-operator.yaml', circumstancesOf(version));
  const gpus = { ...data, title: data.name, version, versionFlag: `--${data.flag}-version`, isReady: nodeHasGpus };
  // Kueue looks for a CRD that was absent at its start only after a pause, which grows to two minutes.
  const needsOthers = (addon: AddonDefinition): number =>
    Number(addonSpec(addon).local.parts.some(({ needsCrds }) => needsCrds));
  const addons = definitionsOf(options).toSorted((a, b) => needsOthers(a) - needsOthers(b));
  return [fromFolder(gpus, options.charts?.fakeGpuOperator), ...addons.map((addon) => chartOf(addon, options))];
}

function chartOf(definition: AddonDefinition, options: ClusterOptions): Chart {
  const version = addonVersion(definition, options);
  const { title, k3s, own } = addonSpec(definition, { version });
  const addon = own ? title : definition.name;
  if (!k3s) {
    const message = `the add-on ${addon} has no Helm chart, so it cannot be installed on k3s`;
    throw new InputError(
      'ADDON',
      `${message}. ${own ? 'Give its file a `chart`' : 'Turn it off'}, or use --env local on Linux.`,
    );
  }
  const { chart, objects, ready } = k3s;
  const folder = options.charts?.[addon];
  const versionFlag = own
    ? `the \`images\` and \`values\` of ${title}`
    : chart.flag
      ? `--${chart.flag}-version`
      : `--addon ${addon}@VERSION`;
  return fromFolder({ ...chart, title, version, versionFlag, objects, isReady: allHold(ready) }, folder);
}

function fromFolder(chart: Chart, folder: string | undefined): Chart {
  if (folder === undefined) return chart;
  const own = readFolder(folder, `--${chart.flag}-chart`);
  const checkout = own === chart.checkout?.version ? chart.checkout : undefined;
  return {
    ...chart,
    version: `${checkout ? chart.version : own}+local-chart`,
    folder: resolve(folder),
    values: [...chart.values, ...(checkout?.values ?? [])],
  };
}

/** The version of the chart in a folder. Throws for one that helm would refuse. */
function readFolder(folder: string, flag: string): string {
  let metadata: unknown;
  try {
    metadata = parse(readFileSync(join(folder, 'Chart.yaml'), 'utf8'));
  } catch (cause) {
    const message = `${flag} ${folder} is not a chart: ${messageOf(cause)}`;
    throw new InputError('CHART', `${message}. Give the folder that holds Chart.yaml.`, { cause });
  }
  const absent = stringAt(
    absentFrom(folder).find((each) => standInFor(each).length === 0),
    'name',
  );
  if (absent) {
    throw new InputError(
      'CHART',
      `${flag} ${folder} lacks its subchart ${absent}. Run: helm dependency build ${folder}`,
    );
  }
  return stringAt(metadata, 'version') ?? 'unknown';
}

function absentFrom(folder: string): unknown[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll(sep, '/'));
  return absentDependencies(parse(readFileSync(join(folder, 'Chart.yaml'), 'utf8')), paths);
}

/** A copy of a checkout's chart, with a stand-in for each subchart that it lacks. */
function completed(chart: string, copy: string): string {
  const standIns = absentFrom(chart).flatMap(standInFor);
  if (standIns.length === 0) return chart;
  const own = readdirSync(chart, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(chart, path)).isFile())
    .map((path) => [path, readFileSync(join(chart, path))] as const);
  for (const [path, content] of [...own, ...standIns]) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), content);
  }
  return copy;
}

/** The path to give helm. A published chart is downloaded into `folder`, so that helm itself needs no network. */
export async function locateChart(chart: Chart, folder: string, task: Task): Promise<string> {
  if (chart.folder)
    return statSync(chart.folder).isFile() ? chart.folder : completed(chart.folder, join(folder, chart.name));
  const file = join(folder, `${chart.name}.tgz`);
  task.progress(`Downloading the chart of ${chart.name} ${chart.version}`);
  try {
    await saveChart({ ...chart, version: chart.bareVersion ? chart.version.slice(1) : chart.version }, file, task);
  } catch (cause) {
    if (!(cause instanceof EnvironmentError) || task.signal.aborted) throw cause;
    const ownFolder = chart.flag ? `, or give a folder with --${chart.flag}-chart` : '';
    const advice = `Check the network and ${chart.versionFlag}. Or set ${mirrorVariable(chart.publisher)} to a mirror${ownFolder}.`;
    throw new EnvironmentError(cause.code, `${cause.message}\n${advice}`, { cause });
  }
  return file;
}

async function saveChart(chart: Chart, file: string, task: Task): Promise<void> {
  if (chart.repository.endsWith('/index.yaml'))
    return (await import('../programs/releases/chart-index.js')).saveIndexedChart(chart, file, task);
  const { Repository } = await import('../programs/releases/oci.js');
  await new Repository(chart.repository, task, baseOf(chart.publisher)).saveChart(chart.version, file);
}

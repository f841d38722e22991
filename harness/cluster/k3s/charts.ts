import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { stringAt } from '../../data/json.js';
import { EnvironmentError, InputError, messageOf } from '../../runtime/errors.js';
import type { Task } from '../../runtime/task.js';
import { addonSpec, addonVersion, type ChartData, type ObjectGroup } from '../addon-spec.js';
import type { ClusterOptions } from '../cluster.js';
import { type Circumstances, environmentData } from '../environment-data.js';
import { chooseVersions, defaultVersions } from '../versions.js';
import { allHold, type Check, nodeHasGpus } from './ready.js';

/** The version in the Chart.yaml of a checkout. */
const UNRELEASED = '0.0.0';

/** A chart and how to install it. */
export interface Chart extends ChartData {
  /** Its name in reports. */
  title: string;
  version: string;
  /** A folder of the user's. Without one, the chart comes from `repository`. */
  folder?: string;
  /** Made before any chart is installed. */
  objects?: ObjectGroup;
  isReady: Check;
}

/** fake-gpu-operator's chart, then those of the add-ons, in the order of their installing. */
export function chooseCharts(options: ClusterOptions): Chart[] {
  const circumstancesOf = (version: string): Circumstances => ({
    version,
    isolated: true,
    byHand: false,
    variables: {},
  });
  const { fakeGpuOperator } = chooseVersions(defaultVersions.k3s, options.versions);
  const gpus = environmentData<ChartData>('k3s/fake-gpu-operator.yaml', circumstancesOf(fakeGpuOperator));
  const addons = options.addons.map((name) => {
    const version = addonVersion(name, options);
    const { title, k3s } = addonSpec(name, circumstancesOf(version));
    if (!k3s) throw new InputError('ADDON', `the add-on ${name} runs only on Linux, with --env local.`);
    return fromFolder(
      { ...k3s.chart, title, version, objects: k3s.objects, isReady: allHold(k3s.ready) },
      options.charts?.[name],
    );
  });
  return [
    fromFolder(
      { ...gpus, title: gpus.name, version: fakeGpuOperator, isReady: nodeHasGpus },
      options.charts?.fakeGpuOperator,
    ),
    ...addons,
  ];
}

function fromFolder(chart: Chart, folder: string | undefined): Chart {
  if (folder === undefined) return chart;
  const own = versionIn(folder, chart.flag);
  const isUnreleased = own === UNRELEASED;
  const values = [...chart.values, ...(isUnreleased ? (chart.unreleasedValues ?? []) : [])];
  return { ...chart, version: `${isUnreleased ? chart.version : own}+local-chart`, folder: resolve(folder), values };
}

function versionIn(folder: string, flag: string): string {
  try {
    return stringAt(parse(readFileSync(join(folder, 'Chart.yaml'), 'utf8')), 'version') ?? UNRELEASED;
  } catch (cause) {
    const message = `--${flag}-chart ${folder} is not a chart: ${messageOf(cause)}`;
    throw new InputError('CHART', `${message}. Give the folder that holds Chart.yaml.`, { cause });
  }
}

/** The path to give helm. A published chart is downloaded into `folder`, so that helm itself needs no network. */
export async function locateChart(chart: Chart, folder: string, task: Task): Promise<string> {
  if (chart.folder) return chart.folder;
  const { Repository } = await import('../programs/releases/oci.js');
  const file = join(folder, `${chart.name}.tgz`);
  task.progress(`Downloading the chart of ${chart.name} ${chart.version}`);
  try {
    await new Repository(chart.repository, task).saveChart(chart.version, file);
  } catch (cause) {
    if (!(cause instanceof EnvironmentError) || task.signal.aborted) throw cause;
    const check = `Check the network and --${chart.flag}-version.`;
    const advice = `${check} Or set DOCPROBE_GHCR_MIRROR to a mirror, or give a folder with --${chart.flag}-chart.`;
    throw new EnvironmentError(cause.code, `${cause.message}\n${advice}`, { cause });
  }
  return file;
}

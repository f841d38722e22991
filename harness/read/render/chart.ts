// Renders a chart with a page's values, and finds the keys that make no difference to it.

import { fieldsAt, walk, withValue } from '../../base/json.js';
import { didYouMean } from '../../base/typos.js';
import { HELM, KUBECTL } from '../../model/kube/client-messages.js';
import type { Fault, Skip } from '../../model/result/fault.js';
import { type Ask, type Output, OVER_CAP } from '../../model/source/invocation.js';
import { type Place, wholeFile } from '../../model/source/snippet.js';
import type { ChartKey, HelmUse } from '../reader/commands.js';
import { readYaml } from '../reader/yaml/read.js';
import { ChartText, type CopiedChart } from './chart-text.js';

type Template = (more?: { flags?: string[]; defaults?: unknown; checksSchema?: boolean }) => Promise<Output>;

/** Each costs up to four renders. */
const MAX_SUSPECTS = 20;
const MARK = 'docprobe-mark';

/** helm checks the names of a command's flags with no chart at hand. */
export async function unknownFlagIn({ rareFlags }: HelmUse, place: Place, ask: Ask): Promise<Fault | undefined> {
  for (const name of rareFlags?.names.slice(0, MAX_SUSPECTS) ?? []) {
    const args = [rareFlags?.verb ?? '', '--help', name.length === 1 ? `-${name}` : `--${name}`];
    const { complaint = '' } = await ask({ program: 'helm', args, files: {}, isOffline: true });
    if (KUBECTL.unknownFlag.pattern.test(complaint))
      return { rule: 'render-fails', message: `helm refuses it: ${complaint}`, quote: complaint, place };
  }
  return undefined;
}

export async function renderChart(
  use: HelmUse,
  chart: CopiedChart,
  place: Place,
  ask: Ask,
): Promise<{ faults: Fault[]; skip?: Skip } & Pick<HelmUse, 'rendered' | 'installed'>> {
  const text = new ChartText(chart, use.values);
  const template = templateOf(use, chart, ask);
  const bare = templateOf({ ...use, values: { flags: [], documents: [], keys: [] } }, chart, ask);
  const { stdout, complaint, isOverCap } = await template({ checksSchema: use.isWhole && text.hasSafeSchemas() });
  if (isOverCap) return { faults: [], skip: OVER_CAP };
  if (complaint !== undefined) {
    // A published chart may be put together at release, so there only what its values or its own checks cause counts.
    const isOfSource =
      use.namedBy === 'name' && !HELM.ownCheck.pattern.test(complaint) && (await bare()).complaint === complaint;
    const message = `helm cannot render ${chart.folder}: ${complaint}`;
    if (use.isWhole && !isOfSource && !HELM.noDependency.pattern.test(complaint) && !text.asksClusterAt(complaint))
      return { faults: [{ rule: 'render-fails', message, quote: complaint, place }] };
    return { faults: [], skip: { code: 'not-in-environment', message: `${message}. That may not be so for a reader` } };
  }

  const faults: Fault[] = [];
  for (const key of use.values.keys.filter(({ path }) => text.isUnnamed(path)).slice(0, MAX_SUSPECTS)) {
    if (await makesDifference(key, stdout, chart, template)) continue;
    const [name, meant] = [key.path.join('.'), text.nearestKey(key.path)];
    faults.push({
      rule: 'unread-value',
      severity: use.namedBy && !text.passesParentOf(key.path) ? undefined : 'warning',
      message: `the chart in ${chart.folder} never reads \`${name}\`${didYouMean(meant)}`,
      brief: `${name} is never read`,
      place: key.place,
    });
  }
  if (!use.isWhole) return { faults };
  // Many commands install one chart, so each with values answers only for the objects that those change.
  const defaults = use.values.keys.length > 0 ? (await bare()).stdout : '';
  const objects = stdout.split(/^---\n/m).flatMap((document) => {
    const { actions } = readYaml(wholeFile(place.file, document), { verb: 'show', inFile: true });
    return actions.map(({ manifest }) => ({
      object: fieldsAt(manifest.value),
      isChanged: !defaults.includes(document),
    }));
  });
  const [rendered, installed] = [objects.filter(({ isChanged }) => isChanged), objects].map((some) =>
    some.map(({ object }) => object),
  );
  return { faults, rendered, installed };
}

function templateOf(
  { values, release = 'release', namespace = 'default' }: HelmUse,
  chart: CopiedChart,
  ask: Ask,
): Template {
  return ({ flags = [], defaults, checksSchema } = {}) => {
    const documents = [...(defaults ? [JSON.stringify(defaults)] : []), ...values.documents];
    const files = Object.fromEntries([
      ...Object.entries(chart.files).map(([path, content]) => [`chart/${path}`, content]),
      ...documents.map((json, index) => [`values-${index}.json`, json]),
    ]);
    const args = [
      'template',
      release,
      './chart',
      `--namespace=${namespace}`,
      `--skip-schema-validation=${!checksSchema}`,
    ];
    const given = documents.map((_, index) => `--values=values-${index}.json`);
    return ask({ program: 'helm', args: [...args, ...given, ...values.flags, ...flags], files, isOffline: true });
  };
}

/** Whether an empty value and a marked one render differently, as the page has it or with every switch turned on. */
async function makesDifference(
  { path }: ChartKey,
  plain: string,
  chart: CopiedChart,
  template: Template,
): Promise<boolean> {
  const key = path.map((part) => part.replace(/[.,=[\\]/g, '\\$&')).join('.');
  const off = [...walk(chart.values)].filter(
    ([at, value]) => value === false && at.every((part) => typeof part === 'string'),
  );
  const switchedOn = off.reduce((values, [at]) => withValue(values, at, true), {});
  // A chart that makes passwords or certificates never renders twice alike, and then only the mark can tell.
  const isSteady = (await template({ flags: [`--set-string=${MARK}=`] })).stdout === plain;

  for (const defaults of off.length > 0 ? [undefined, switchedOn] : [undefined]) {
    const empty = await template({ defaults, flags: [`--set-string=${key}=`] });
    const marked = await template({ defaults, flags: [`--set-string=${key}=${MARK}`] });
    const [one, other] = [empty, marked].map(({ stdout }) => (isSteady && !defaults ? stdout : shapeOf(stdout)));
    const hasFailed = [empty, marked].map(({ complaint, isOverCap }) => complaint !== undefined || Boolean(isOverCap));
    if (one !== other || marked.stdout.includes(MARK) || hasFailed[0] !== hasFailed[1] || (hasFailed[0] && !defaults))
      return true;
  }
  return false;
}

/** A render without the long words that random functions make. */
const shapeOf = (rendered: string): string => rendered.replace(/[\w+/=-]{8,}/g, 'x');

import { at, type Fields, fieldsAt, listAt, stringAt, walk, withValue } from '../../base/json.js';
import { nearest } from '../../base/typos.js';
import { apiVersionOf, isKind, kindOf } from '../../model/kube/objects.js';
import { DEFAULT_SCHEDULER, schedulerNameOf, templateOf } from '../../model/kube/workloads.js';
import type { Skip } from '../../model/result/fault.js';
import type { ConfigFile } from '../addon.js';
import { KUBE_SCHEDULER } from './messages.js';

const KIND = 'KubeSchedulerConfiguration';

export function configFile(object: Fields): ConfigFile | undefined {
  if (kindOf(object) !== KIND) return undefined;
  // The cluster's own scheduler already answers to the default name.
  const profiles = listAt(object, 'profiles').filter((profile) => schedulerNameOf(profile) !== DEFAULT_SCHEDULER);
  return {
    load: JSON.stringify(withoutFiles(object)),
    serve: JSON.stringify({ apiVersion: apiVersionOf(object), kind: KIND, profiles }),
    names: profiles.map(schedulerNameOf),
    skipReason,
  };
}

/** kube-scheduler would open the files that a config names, and they are on the reader's machine. */
function withoutFiles(config: Fields): Fields {
  const isFileField = (key: unknown): boolean => /^(kubeconfig|certFile|keyFile|caFile)$/i.test(String(key));
  const paths = [...walk(config)].filter(([path, value]) => isFileField(path.at(-1)) && typeof value === 'string');
  return paths.reduce((rest, [path]) => withValue(rest, path, ''), config);
}

const EXTENSION_POINTS =
  'preEnqueue queueSort preFilter filter postFilter preScore score reserve permit preBind bind postBind multiPoint'.split(
    ' ',
  );

function skipReason(complaint: string): Skip | undefined {
  // Another build may have further extension points, and a slip is near one of the stock ones.
  const point = /unknown field "profiles\[\d+\]\.plugins\.(\w+)"/.exec(complaint)?.[1];
  if (
    point &&
    !nearest(point, EXTENSION_POINTS) &&
    /^[a-z]/.test(point) &&
    !/^(?:en|dis)abled$|^pluginConfig$/.test(point)
  )
    return { code: 'unknown-scheduler', message: `the stock kube-scheduler has no extension point \`${point}\`` };
  const plugin = KUBE_SCHEDULER.unknownPlugin.pattern.exec(complaint)?.[1];
  if (!plugin) return undefined;
  return { code: 'unknown-scheduler', message: `the plugin ${plugin} is not in the stock kube-scheduler` };
}

/** The node labels that a pod's profile asks for on its behalf, through `addedAffinity`. */
export function addedLabels(workload: Fields, world: Fields[]): Record<string, string> {
  const name = schedulerNameOf(templateOf(workload)?.spec);
  const expressions = world
    .filter((object) => isKind(object, 'kubescheduler.config.k8s.io', KIND))
    .flatMap((config) => listAt(config, 'profiles').filter((profile) => schedulerNameOf(profile) === name))
    .flatMap((profile) => listAt(profile, 'pluginConfig'))
    .map((plugin) => fieldsAt(plugin, 'args', 'addedAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'))
    .flatMap((required) => listAt(required, 'nodeSelectorTerms', 0, 'matchExpressions'))
    .filter((each) => at(each, 'operator') === 'In' || at(each, 'operator') === 'Exists');
  return Object.fromEntries(expressions.map((each) => [stringAt(each, 'key'), stringAt(each, 'values', 0) ?? 'true']));
}

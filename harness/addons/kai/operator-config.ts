import { type Fields, fieldsAt, type Path, withValue } from '../../data/json.js';
import { isConfig } from './objects.js';

/** The only Config that the operator reads. */
export const CONFIG_NAME = 'kai-config';

/** These already run as processes. Rendered, they would register webhooks that nothing serves. */
const SERVICES = ['admission', 'binder', 'nodeScaleAdjuster', 'podGroupController', 'podGrouper', 'queueController'];

/** As in the installed Config of environments/addons/kai.yaml. Undefined takes a field out. */
const FIXED: [Path, unknown][] = [
  ...SERVICES.map((name): [Path, unknown] => [[name, 'service', 'enabled'], false]),
  [['namespace'], 'kai-scheduler'],
  [['global', 'schedulerName'], undefined],
  [['scheduler', 'service', 'enabled'], true],
  [['scheduler', 'replicas'], 0],
  [['prometheus'], { externalPrometheusUrl: 'http://127.0.0.1:9' }],
];

/** A page's Config, made to render the scheduler and nothing else. */
export function sanitizeConfig(object: Fields): { sent: Fields; note: string } | undefined {
  if (!isConfig(object)) return undefined;
  const known = Object.entries(fieldsAt(object, 'spec')).filter(([key]) =>
    ['global', 'scheduler', ...SERVICES].includes(key),
  );
  const spec = FIXED.reduce((rest, [path, value]) => withValue(rest, path, value), Object.fromEntries(known));
  return { sent: { ...object, spec }, note: 'was rendered for its scheduler only' };
}

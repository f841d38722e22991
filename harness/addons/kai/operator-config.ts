import { type Fields, fieldsAt, isFields, type Path, walk, withValue } from '../../base/json.js';
import { addonSpec, builtIn } from '../../cluster/addon-spec.js';
import { isConfig } from './objects.js';

/** The only Config that the operator reads. */
export const CONFIG_NAME = 'kai-config';

/** The spec of the Config in environments/addons/kai.yaml, which renders a scheduler and nothing else. */
function installedSpec(): Fields {
  const groups = addonSpec(builtIn('kai')).local.parts.flatMap(({ objects = [] }) => objects);
  return fieldsAt(groups.flatMap((group) => Object.values(group).flat()).find(isConfig), 'spec');
}

/** Canary pods need the scheduler, under its usual name. A Prometheus would be dialled. */
const DROPPED: Path[] = [['global', 'schedulerName'], ['scheduler', 'service', 'enabled'], ['prometheus']];

/** A page's Config, with every setting of the installed one put over it. */
export function sanitizeConfig(object: Fields): { sent: Fields; note: string } | undefined {
  if (!isConfig(object)) return undefined;
  const installed = installedSpec();
  const known = Object.entries(fieldsAt(object, 'spec')).filter(([key]) => key === 'global' || key in installed);
  const own = DROPPED.reduce((rest, path) => withValue(rest, path, undefined), Object.fromEntries(known));
  const settings = [...walk(installed)].filter(([, value]) => !isFields(value));
  const spec = settings.reduce((rest, [path, value]) => withValue(rest, path, value), own);
  return { sent: { ...object, spec }, note: 'was rendered for its scheduler only' };
}

// Has Kueue itself read a page's Configuration.
import { randomUUID } from 'node:crypto';
import { EnvironmentError } from '../../base/errors.js';
import { type Fields, stringAt } from '../../base/json.js';
import { NotYet, scaled, waitFor } from '../../base/wait.js';
import type { Processes } from '../../cluster/cluster.js';
import { isKind, kindOf } from '../../model/kube/objects.js';
import type { ConfigFile, Running } from '../addon.js';
import { GROUP } from './objects.js';

const CONFIG_GROUP = `config.${GROUP}`;

/** A fragment with one of these at its top is a piece of a Configuration, and of nothing else. */
const OWN_KEYS = [
  'admissionFairSharing',
  'manageJobsWithoutQueueName',
  'managedJobsNamespaceSelector',
  'multiKueue',
  'objectRetentionPolicies',
  'waitForPodsReady',
];

export const isConfiguration = (object: unknown): boolean => isKind(object, CONFIG_GROUP, 'Configuration');

export function configFile(object: Fields): ConfigFile | undefined {
  const isFragment = !kindOf(object) && OWN_KEYS.some((key) => key in object);
  if (!isFragment && !isConfiguration(object)) return undefined;
  const whole = { apiVersion: `${CONFIG_GROUP}/v1beta2`, kind: 'Configuration', ...object };
  const skipReason: ConfigFile['skipReason'] = (complaint) =>
    /"\w+( \| \w+)+"/.test(complaint) ? { code: 'sketch', message: 'it lists the choices for a value' } : undefined;
  return { load: JSON.stringify(whole), serve: '', names: [], skipReason };
}

export const configLoader: Running['configLoader'] = (config) =>
  isConfiguration(config) ? (processes) => load(config, processes) : undefined;

/** Given no cluster, Kueue exits after it has checked the file, and before it opens a port or a path that the file names. */
async function load(config: Fields, processes: Processes): Promise<string | undefined> {
  const name = `kueue-config-${randomUUID().slice(0, 8)}`;
  const args = [`--config=${name}`, '--kubeconfig=/dev/null'];
  const process = await processes.start({ name, program: 'kueue', args, files: { [name]: JSON.stringify(config) } });
  const { log, signal } = await waitFor(
    'Kueue to read a Configuration',
    () => process.exit ?? new NotYet('it is running'),
    {
      timeoutMs: scaled(30_000),
    },
  ).finally(() => process.end());
  const entries = log.split('\n').flatMap((line) => (/^\{.*\}$/.test(line) ? [JSON.parse(line)] : []));
  const failure = entries.find((entry) => stringAt(entry, 'error'));
  if (signal || !failure)
    throw new EnvironmentError('PROCESS_EXITED', `Kueue ended with no verdict: ${log.slice(-500)}`);
  return /configuration$|feature gates|flag gates/.test(failure.msg) ? failure.error : undefined;
}

import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readPackageFile } from '../../base/package.js';
import { kubeconfigOf } from '../../model/kube/kubeconfig.js';
import type { AddonSpec } from '../addon-schema.js';
import { stagesOf } from '../addon-steps.js';
import type { Circumstances } from '../environment-data.js';
import type { Credentials } from './credentials.js';

/** Where controller-runtime's webhook servers look for their certificate, under TMPDIR. */
const CERTS = 'k8s-webhook-server/serving-certs';

/** Writes the files that the flags in environments/local/processes.yaml name. */
export async function writeClusterFiles(
  folder: string,
  { token, cert, key, accounts }: Credentials,
  circumstances: Circumstances,
  addons: AddonSpec[],
): Promise<void> {
  const files = {
    [`${CERTS}/tls.crt`]: cert,
    [`${CERTS}/tls.key`]: key,
    'accounts.pub': accounts.publicKey,
    'accounts.key': accounts.privateKey,
    'tokens.csv': `${token},admin,admin,system:masters\n`,
    kubeconfig: kubeconfigOf({ server: `https://127.0.0.1:${circumstances.variables.apiPort}`, ca: cert, token }),
    'stages.yaml': stagesOf(addons),
    'egress.yaml': readPackageFile('environments/local/egress.yaml'),
  };
  await mkdir(join(folder, CERTS), { recursive: true });
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(folder, name), text, { mode: 0o600 })));
}

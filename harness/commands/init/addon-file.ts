// The add-on file of a project that kubebuilder has laid out.

import { posix } from 'node:path';
import { stringify } from 'yaml';
import { LIMITS } from '../../model/source/limits.js';
import type { Workspace } from '../../read/workspace/workspace.js';
import { readText, typeAt } from '../../read/workspace/workspace.js';
import { attempt } from '../check/site.js';

export const ADDON_FILE = 'docprobe.addon.yaml';
const [CRDS, WEBHOOKS] = ['config/crd/bases', 'config/webhook/manifests.yaml'];

/** Undefined for any other project. Each flag is written only if the program has it. */
export function addonFileText(workspace: Workspace): string | undefined {
  const read = (path: string): string => {
    const text = attempt(() => readText(workspace, path, LIMITS.fileBytes));
    return typeof text === 'string' ? text : '';
  };
  const name = /^projectName: *["']?(\w[\w.-]*)/m.exec(read('PROJECT'))?.[1];
  const entry = ['cmd/main.go', 'main.go', 'cmd/manager/main.go'].find((path) =>
    read(path).includes('"health-probe-bind-address"'),
  );
  if (!name || !entry || typeAt(workspace, CRDS) !== 'folder') return undefined;

  const has = (flag: string): boolean => read(entry).includes(`"${flag}"`);
  const servesWebhooks = typeAt(workspace, WEBHOOKS) === 'file' && has('webhook-port');
  const flags = {
    'health-probe-bind-address': `127.0.0.1:\${healthPort}`,
    'metrics-bind-address': '0',
    ...(servesWebhooks && { 'webhook-port': `\${webhookPort}`, 'webhook-cert-path': `\${certDir}` }),
  };
  const file = {
    name,
    crds: CRDS,
    webhooks: servesWebhooks ? WEBHOOKS : undefined,
    args: Object.entries(flags).flatMap(([flag, value]) => (has(flag) ? `--${flag}=${value}` : [])),
    env: servesWebhooks ? undefined : { ENABLE_WEBHOOKS: 'false' },
  };
  const comments = [
    "Written by `docprobe init`. It runs the project's own operator beside the examples:",
    `  go build -o bin/${name} ./${posix.dirname(entry)}`,
    `  docprobe check --addon ${ADDON_FILE} --bin-dir bin`,
  ];
  return `${comments.map((line) => `# ${line}\n`).join('')}${stringify(file)}`;
}

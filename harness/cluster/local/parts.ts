// Starts the parts of add-ons on a local cluster.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, EnvironmentError, messageOf } from '../../base/errors.js';
import type { Fields } from '../../base/json.js';
import { NotYet, scaled } from '../../base/wait.js';
import type { Api } from '../../model/kube/api.js';
import { installCrd } from '../../model/kube/crds.js';
import { nameOf } from '../../model/kube/objects.js';
import type { AddonPart, ProcessData } from '../addon-schema.js';
import { checkReady, createObjects, webhookObjects } from '../addon-steps.js';
import type { Programs } from '../programs/programs.js';
import { type Control, lastWords } from './control.js';
import { manifestsIn } from './crd-bodies.js';

/** A cold start on a busy two-core machine fits several times over. */
export const START_MS = 60_000;

/** Where processes are started. */
export interface Host {
  api: Api;
  control: Control;
  folder: string;
  programs: Programs;
}

export async function startProcesses({ control, programs }: Host, processes: ProcessData[]): Promise<void> {
  await Promise.all(
    processes.map(({ program, args, ...spec }) =>
      control.call('start', { ...spec, command: programs[program] ?? program, args: args.map(String) }),
    ),
  );
}

export async function installCrds(api: Api, crds: Fields[]): Promise<void> {
  const install = async (body: Fields): Promise<void> => {
    const clash = await installCrd(api, body);
    if (clash) throw new EnvironmentError('CRD', `the CRD ${nameOf(body)} is not served: ${clash}`);
  };
  await Promise.all(crds.map(install));
}

/** The part's CRDs must be served already. */
export async function startPart(host: Host, part: AddonPart): Promise<void> {
  const { api, folder, programs } = host;
  const { files = {}, processes = [], objects = [], webhooks } = part;
  await Promise.all(
    Object.entries(files).map(([file, data]) => writeFile(join(folder, file), JSON.stringify(data), { mode: 0o600 })),
  );
  const createAll = async (): Promise<void> => {
    for (const group of objects) await createObjects(api, group);
    if (webhooks?.manifests)
      await createObjects(
        api,
        webhookObjects(await manifestsIn(webhooks.manifests, programs, webhooks.values), webhooks),
      );
  };
  await Promise.all([startProcesses(host, processes), createAll()]);
  await awaitReady(host, part);
}

async function awaitReady(
  { api, control }: Host,
  { name, processes, listens = [], ready = [] }: AddonPart,
): Promise<void> {
  const checks = [
    ...listens.map((each) => () => control.call('probe', each).then((problem) => problem && new NotYet(problem))),
    ...ready.map((each) => () => checkReady(api, each)),
  ];
  try {
    for (const check of checks) await api.until<unknown>(`${name} to be ready`, check, scaled(START_MS));
  } catch (cause) {
    if (codeOf(cause) !== 'TIMEOUT') throw cause;
    const logs = await control.call('logs', undefined);
    const log = (processes ?? []).map((each) => logs[each.name]).join('\n');
    throw new EnvironmentError('NOT_READY', `${messageOf(cause)}. ${lastWords(log)}`, { cause });
  }
}

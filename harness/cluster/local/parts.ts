// Starts the parts of add-ons on a local cluster.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fields } from '../../data/json.js';
import type { Api } from '../../kube/api.js';
import { CRDS_PATH, establish } from '../../kube/crds.js';
import { nameOf } from '../../kube/objects.js';
import { EnvironmentError } from '../../runtime/errors.js';
import type { AddonPart, ProcessData } from '../addon-spec.js';
import { checkReady, createObjects } from '../addon-steps.js';
import type { Programs } from '../programs/programs.js';
import type { Control } from './control.js';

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
    processes.map(({ program, ...spec }) => control.call('start', { ...spec, command: programs[program] ?? program })),
  );
}

export async function installCrds(api: Api, crds: Fields[]): Promise<void> {
  const install = async (body: Fields): Promise<void> => {
    await api.must({ method: 'POST', path: CRDS_PATH, body }, 409);
    const clash = await establish(api, nameOf(body));
    if (clash) throw new EnvironmentError('CRD', `the CRD ${nameOf(body)} is not served: ${clash}`);
  };
  await Promise.all(crds.map(install));
}

/** The part's CRDs must be served already. */
export async function startPart(
  host: Host,
  { name, files = {}, processes = [], objects = [], ready = [] }: AddonPart,
): Promise<void> {
  const { api, folder } = host;
  await Promise.all(
    Object.entries(files).map(([file, data]) => writeFile(join(folder, file), JSON.stringify(data), { mode: 0o600 })),
  );
  const createAll = async (): Promise<void> => {
    for (const group of objects) await createObjects(api, group);
  };
  await Promise.all([startProcesses(host, processes), createAll()]);
  for (const check of ready) await api.until(`${name} to be ready`, () => checkReady(api, check), START_MS);
}

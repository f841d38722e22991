// What installing an add-on takes in either environment.

import type { Api } from '../kube/api.js';
import { labelOf } from '../kube/objects.js';
import { conditionOf } from '../kube/types.js';
import { messageOf } from '../runtime/errors.js';
import { NotYet } from '../runtime/wait.js';
import type { ObjectGroup, ReadyCheck } from './addon-spec.js';

/** Resolves to `NotYet` until the check holds. */
export async function checkReady(api: Api, check: ReadyCheck): Promise<NotYet | undefined> {
  if ('get' in check) {
    const object = await api.get(check.get);
    if (!object) return new NotYet(`there is nothing at ${check.get}`);
    const { status, message } = conditionOf(object, check.condition) ?? {};
    return status === 'True'
      ? undefined
      : new NotYet(`${labelOf(object)} is not ${check.condition}${message ? `: ${message}` : ''}`);
  }
  try {
    const { statusError } = await api.send({ method: 'POST', path: `${check.dryRun}?dryRun=All`, body: check.object });
    const said = statusError?.message ?? 'the webhook was not called';
    return check.denial === undefined || said.includes(check.denial) ? undefined : new NotYet(said);
  } catch (error) {
    // A webhook that cannot be reached gives status 500.
    return new NotYet(messageOf(error));
  }
}

export async function createObjects(api: Api, group: ObjectGroup): Promise<void> {
  const requests = Object.entries(group).flatMap(([path, objects]) => objects.map((body) => ({ path, body })));
  await Promise.all(requests.map((request) => api.must({ method: 'POST', ...request }, 409)));
}

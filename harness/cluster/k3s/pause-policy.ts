import { type Fields, stringAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Api } from '../../model/kube/api.js';
import { PODS, pathOf } from '../../model/kube/objects.js';
import type { ObjectGroup } from '../addon-schema.js';
import { createObjects } from '../addon-steps.js';
import { environmentData } from '../environment-data.js';

/** Resolves once the pods that operators make get `pauseImage`. The charts' hooks must have run, since they would too. */
export async function enforcePausePolicy(api: Api, pauseImage: string): Promise<void> {
  const { objects, check } = environmentData<{ objects: ObjectGroup; check: Fields }>('k3s/pause-policy.yaml', {
    isolated: true,
    byHand: false,
    variables: { pauseImage },
  });
  await createObjects(api, objects);
  await api.until('the policy that swaps images to be in force', async () => {
    const path = `${pathOf(PODS, 'default')}?dryRun=All`;
    const { object, statusError } = await api.send({ method: 'POST', path, body: check });
    const isSwapped = stringAt(object, 'spec', 'containers', 0, 'image') === pauseImage;
    return isSwapped ? undefined : new NotYet(statusError?.message ?? 'a pod kept its image');
  });
}

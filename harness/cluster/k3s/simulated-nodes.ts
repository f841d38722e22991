// Puts KWOK and a simulated node beside the real one, and keeps the images of pages from the real one.
import { at, type Fields, withValue } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Api } from '../../model/kube/api.js';
import { NODES, PODS, pathOf } from '../../model/kube/objects.js';
import type { ObjectGroup } from '../addon-schema.js';
import { addonSpec, definitionsOf } from '../addon-spec.js';
import { checkReady, createObjects, stagesOf } from '../addon-steps.js';
import type { Capabilities, ClusterOptions } from '../cluster.js';
import { environmentData, isBefore } from '../environment-data.js';
import { PAUSED_MANAGER, SIMULATED } from '../names.js';
import { chooseVersions, defaultVersions } from '../versions.js';

interface Data {
  kwok: ObjectGroup[];
  withoutLabels: string[];
  confinement: ObjectGroup;
}

/** KWOK has an image to pull. */
const START_MS = 5 * 60_000;

/** The charts' hooks must have run, since their pods are not all in the charts' namespaces. */
export async function addSimulatedNodes(
  api: Api,
  { name, installNamespaces }: NonNullable<Capabilities['realNode']>,
  options: ClusterOptions,
): Promise<void> {
  const { k3s, kwok } = chooseVersions(defaultVersions.k3s, options.versions);
  const variables = {
    kwok,
    realNode: name,
    simulated: SIMULATED,
    pausedManager: PAUSED_MANAGER,
    installNamespaces: JSON.stringify(installNamespaces),
    policyApi: `admissionregistration.k8s.io/${isBefore(k3s, 'v1.36.0') ? 'v1beta1' : 'v1'}`,
    stages: stagesOf(definitionsOf(options).map((addon) => addonSpec(addon))),
  };
  const circumstances = { isolated: true, byHand: false, variables };
  const data = environmentData<Data>('k3s/simulated-nodes.yaml', circumstances);
  for (const group of data.kwok) await createObjects(api, group);
  if (!options.runImages) await confinePods(api, data.confinement);
  const isUp = { get: '/api/v1/namespaces/docprobe-kwok/pods/kwok', condition: 'Ready' };
  await api.until('KWOK to start', () => checkReady(api, isUp), START_MS);

  const [model] = environmentData<ObjectGroup>('local/objects.yaml', circumstances)[pathOf(NODES)] ?? [];
  const labelled = withValue(model, ['metadata', 'labels', SIMULATED], 'true');
  const body = data.withoutLabels.reduce(
    (node, key) => withValue(node, ['metadata', 'labels', key], undefined),
    labelled,
  );
  await api.must({ method: 'POST', path: pathOf(NODES), body: body as Fields });
}

async function confinePods(api: Api, policy: ObjectGroup): Promise<void> {
  await createObjects(api, policy);
  const body = { metadata: { name: 'check' }, spec: { containers: [{ name: 'check', image: 'none' }] } };
  await api.until('the policy that confines pods to be in force', async () => {
    const { object, statusError } = await api.send({
      method: 'POST',
      path: `${pathOf(PODS, 'default')}?dryRun=All`,
      body,
    });
    return at(object, 'spec', 'nodeSelector', SIMULATED)
      ? undefined
      : new NotYet(statusError?.message ?? 'a pod was left free');
  });
}

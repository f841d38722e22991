// environments/addons/kai.yaml copies what KAI's operator would render. Here the real operator says whether it still does.
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { ShardRenderer } from '../../harness/addons/kai/render-shard.js';
import { NotYet } from '../../harness/base/wait.js';
import { addonSpec, builtIn } from '../../harness/cluster/addon-spec.js';
import { startLocal } from '../../harness/cluster/local/local.js';
import { Api, MERGE_PATCH } from '../../harness/model/kube/api.js';
import { KAI_VERSION } from '../support/bundles.js';
import { LOCAL, OLDEST } from '../support/options.js';
import { recordingTask } from '../support/recording-task.js';

const ROOT = '/apis/admissionregistration.k8s.io/v1';

const summaryOf = ({ clientConfig, rules }) =>
  `${clientConfig.service?.path ?? new URL(clientConfig.url).pathname}: ${rules.map((rule) => `${rule.operations} ${rule.resources}`)}`;

describe.each([OLDEST.kai, KAI_VERSION])('KAI %s', (version) => {
  it('has the plugins and webhooks that its operator renders', async ({ skip }) => {
    const task = recordingTask();
    const cluster = await startLocal({ ...LOCAL, versions: { kai: version } }, task);
    onTestFinished(cluster.stop);
    const { processes } = cluster;
    if (!processes) return skip("KAI's operator needs user namespaces");
    const api = new Api(cluster.access, task.signal);
    const { parts } = addonSpec(builtIn('kai'), { version }).local;
    for (const crd of ['configs.kai.scheduler', 'podgroups.scheduling.run.ai']) await cluster.requireCrd?.(crd);

    const { config } = await new ShardRenderer(api, processes).render('default');
    const plainly = ({ actions, tiers }) => [
      actions,
      tiers[0].plugins.map(({ name, arguments: given }) => [name, given]),
    ];
    expect(plainly(parts.find(({ files }) => files).files['kai-scheduler.yaml'])).toEqual(plainly(parse(config)));

    const collections = ['mutating', 'validating'].map((sort) => `${ROOT}/${sort}webhookconfigurations`);
    const webhooks = async () => (await Promise.all(collections.map((path) => api.list(path)))).flat();
    const ours = (await webhooks()).flatMap((each) => each.webhooks.map(summaryOf));
    for (const path of collections) await api.must({ method: 'DELETE', path });
    const on = { service: { enabled: true } };
    const spec = { admission: on, queueController: on, podGroupController: on };
    await api.must({
      method: 'PATCH',
      path: '/apis/kai.scheduler/v1/configs/kai-config',
      body: { spec },
      contentType: MERGE_PATCH,
    });
    const theirs = await api.until('the operator to render its webhooks', async () => {
      const found = await webhooks();
      // Pods have two configurations, and Queues and PodGroups one each.
      return found.length >= 4
        ? found.flatMap((each) => each.webhooks.map(summaryOf))
        : new NotYet(`${found.length} so far`);
    });
    expect(ours.toSorted()).toEqual(theirs.toSorted());
  });
});

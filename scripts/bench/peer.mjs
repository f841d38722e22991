import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { probes } from '../../harness/addons/kai/probes.js';
import { fieldsAt } from '../../harness/base/json.js';
import { boot, specsOf } from '../../harness/cluster/local/boot.js';
import { localCluster } from '../../harness/cluster/local/local.js';
import { kubeconfigOf } from '../../harness/model/kube/kubeconfig.js';
import { connect } from '../../harness/run/connection.js';
import { LOCAL } from '../../test/support/options.js';

function queuesOf(page) {
  const blocks = [...readFileSync(page, 'utf8').matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text));
  return blocks.filter((each) => each.kind === 'Queue' && each.spec.resources?.cpu?.quota !== undefined);
}

/** docprobe shortens the period of KAI's scheduler, which a script would not. */
async function restartAtDefaultPeriod(booted, control) {
  const [scheduler] = specsOf(booted)[0].local.parts.flatMap(({ processes = [] }) => processes);
  const { program, name, args } = scheduler;
  await control.call('end', name);
  const command = booted.programs[program];
  await control.call('start', { name, command, args: args.filter((arg) => !arg.startsWith('--schedule-period')) });
}

/** The seconds that a kubectl script takes for each verdict of the pages, at KAI's default period. */
export async function peer(pages, folder, task) {
  const trials = pages.map(queuesOf).flatMap((queues) =>
    queues.map((queue) => {
      const [pod] = probes(queue, [queue], 'none')[0].objects;
      const parents = queues.filter(({ metadata }) => metadata.name === queue.spec.parentQueue);
      return [...parents, queue, { ...pod, metadata: { ...fieldsAt(pod, 'metadata'), name: 'probe' } }];
    }),
  );
  const files = trials.map((items, index) => {
    writeFileSync(join(folder, `peer-${index}.json`), JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    return join(folder, `peer-${index}.json`);
  });
  const { booted, control, ready } = await boot(LOCAL, task);
  const cluster = localCluster({ booted, control }, task);
  const end = new AbortController();
  try {
    await ready;
    await restartAtDefaultPeriod(booted, control);
    await connect(cluster, builtInAddons(LOCAL.addons), { signal: end.signal });
    const env = { KUBECTL: await cluster.tool('kubectl'), KUBECONFIG: join(folder, 'kubeconfig'), HOME: folder };
    writeFileSync(env.KUBECONFIG, kubeconfigOf(booted.access));
    const { stdout, durationMs } = await execa('sh', [join(import.meta.dirname, 'peer.sh'), ...files], {
      env,
      timeout: 120_000,
    });
    assert.equal(stdout.split('\n').join(), 'OverLimit,OverLimit,OverLimit,Running,Running,Running');
    return durationMs / 1000 / files.length;
  } finally {
    end.abort();
    await cluster.stop();
  }
}

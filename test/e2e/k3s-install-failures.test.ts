import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { chooseCharts } from '../../harness/cluster/k3s/charts.js';
import { installCharts } from '../../harness/cluster/k3s/install.js';
import { getPrograms } from '../../harness/cluster/programs/programs.js';
import { defaultVersions } from '../../harness/cluster/versions.js';
import { type BareCluster, namespaceObstacle, startBareCluster } from '../support/bare-cluster.js';
import { bundles } from '../support/bundles.js';
import { describeUnless } from '../support/extras.js';
import { closedAddress } from '../support/file-server.js';
import { useMirrors } from '../support/mirrors.js';
import { K3S } from '../support/options.js';
import { recordingTask } from '../support/recording-task.js';

/** helm waits for this, and no node fits its pod. */
const stuckHook = (name: string): string => `
apiVersion: batch/v1
kind: Job
metadata: { name: ${name}, annotations: { helm.sh/hook: pre-install } }
spec:
  template:
    spec: { restartPolicy: Never, nodeSelector: { absent: label }, containers: [{ name: main, image: none }] }`;

describeUnless(namespaceObstacle(), 'a failed install', () => {
  let bare: BareCluster;
  let program: string;

  beforeAll(async () => {
    program = (await getPrograms(bundles({ helm: defaultVersions.tools.helm }), {}, recordingTask())).helm;
    bare = await startBareCluster();
    return bare.stop;
  });

  /** Installs `template` in place of fake-gpu-operator, in a namespace of its own. */
  function install(namespace: string, template: string, task = recordingTask(), stuckMs?: number): Promise<void> {
    const folder = mkdtempSync(join(bare.folder, 'helm-'));
    const chart = join(folder, 'chart');
    mkdirSync(join(chart, 'templates'), { recursive: true });
    writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: test\nversion: 1.0.0');
    writeFileSync(join(chart, 'templates/object.yaml'), template);
    const [gpus, kai] = chooseCharts({ ...K3S, charts: { fakeGpuOperator: chart, kai: chart } });
    return installCharts({ program, folder, access: bare.access }, [{ ...gpus, namespace }, kai], task, stuckMs);
  }

  it("quotes helm's complaint", async () => {
    const message = expect.stringMatching(/could not install fake-gpu-operator[\s\S]*a broken chart/);
    await expect(install('broken', '{{ fail "a broken chart" }}')).rejects.toMatchObject({ exitCode: 3, message });
  });

  it('names a pod that stays stuck, without waiting for helm', async () => {
    const complaint = /fake-gpu-operator did not start: pod hook-\w+: Unschedulable: 0\/1 nodes are available/;
    await expect(install('stuck', stuckHook('hook'), recordingTask(), 1000)).rejects.toThrow(complaint);
  });

  it('shows the pod that it waits for, and stops when the task does', async () => {
    const stop = new AbortController();
    const task = recordingTask(stop.signal);
    const installing = install('stopped', stuckHook('slow'), task);
    await expect.poll(() => task.lines.at(-1), { timeout: 60_000 }).toMatch(/^Installing fake-gpu-operator.*pod slow-/);
    stop.abort(new Error('interrupted'));
    await expect(installing).rejects.toThrow('interrupted');
  });

  it('names the address and the other ways when a chart cannot be had', async () => {
    const address = await closedAddress();
    useMirrors(address);
    onTestFinished(() => void vi.unstubAllEnvs());
    const helm = { program, folder: bare.folder, access: bare.access };
    await expect(installCharts(helm, chooseCharts(K3S), recordingTask())).rejects.toThrow(
      new RegExp(`${address}/v2/run-ai/[^]*DOCPROBE_GHCR_MIRROR.*--fake-gpu-operator-chart`),
    );
  });
});

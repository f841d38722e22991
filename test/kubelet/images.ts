// The images that an install pulls, made from the real programs.
import { join } from 'node:path';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { getPrograms } from '../../harness/cluster/programs/programs.js';
import { defaultVersions } from '../../harness/cluster/versions.js';
import { bundle, filesOf, KAI_VERSION } from '../support/bundles.js';
import { LOCAL } from '../support/options.js';
import { recordingTask } from '../support/recording-task.js';
import { type Image, nodePrograms } from './node.js';

const HOOKS = {
  ...bundle('kai', KAI_VERSION),
  name: 'kai-hooks',
  buildMinutes: undefined,
  files: [{ name: 'helm-hooks', package: 'cmd/helm-hooks' }],
};

export async function installImages(): Promise<Image[]> {
  const task = recordingTask();
  const programs = {
    ...(await getLocalPrograms(LOCAL, task, true)),
    ...(await getPrograms([HOOKS], { source: 'packages' }, task)),
  };
  const busybox = join(await nodePrograms(), 'bin/busybox');
  const ofKai = (name: string): Image => ({
    names: [`ghcr.io/kai-scheduler/kai-scheduler/${name}:${KAI_VERSION}`],
    files: { 'workspace/app': programs[name] },
    config: { User: '65532:65532', Entrypoint: ['/workspace/app'], WorkingDir: '/workspace' },
  });
  return [
    ...[...filesOf('kai'), ...filesOf('kai-operator'), 'helm-hooks'].map(ofKai),
    {
      names: [`registry.k8s.io/kwok/kwok:${defaultVersions.k3s.kwok}`],
      files: { kwok: programs.kwok },
      config: { Entrypoint: ['/kwok'], Env: ['HOME=/'] },
    },
    // On fake GPUs, KAI's binder holds a GPU for a fraction with `sleep` in this image.
    { names: ['docker.io/library/ubuntu:latest'], files: { 'bin/sleep': busybox }, config: { Env: ['PATH=/bin'] } },
  ];
}

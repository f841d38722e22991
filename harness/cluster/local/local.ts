import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EnvironmentError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import type { Cluster, SchedulerProgram, StartCluster } from '../cluster.js';
import { GO } from '../messages.js';
import { toolsFor } from '../programs/tools.js';
import { startAuthorizer } from './authorizer.js';
import { type Booted, boot, type Held } from './boot.js';
import type { Control } from './control.js';
import { destroyCluster } from './folders.js';
import { OnDemand } from './on-demand.js';
import { processesOf } from './processes.js';
import { localVersions } from './programs.js';
import type { ProcessSpec } from './supervisor/protocol.js';

export const startLocal: StartCluster = async (options, task) => localCluster(await boot(options, task), task);

export function localCluster({ booted, control, ready }: Held, task: Task): Cluster {
  const onDemand = new OnDemand(booted, control, task);
  return {
    access: booted.access,
    description: booted.description,
    ready,
    capabilities: {
      isolated: booted.circumstances.isolated,
      runsOperators: booted.circumstances.isolated,
      images: 'none',
      pauseImage: 'registry.k8s.io/pause:3.10',
    },
    tool: toolsFor(localVersions(booted.options).kubernetes, booted.options, task),
    schedulerProgram: schedulerProgram(booted, control),
    processes: booted.circumstances.isolated ? processesOf(booted, control) : undefined,
    startAuthorizer: (signal) => startAuthorizer(booted, { signal, debug: task.debug }),
    crds: () => onDemand.crds(),
    requireCrd: (name) => onDemand.requireCrd(name),
    isDeferred: (name) => onDemand.isDeferred(name),
    requireScheduler: (name) => onDemand.requireScheduler(name),
    failed: control.failed,
    exits: () => control.exits,
    logs: () => control.call('logs', undefined),
    setIdle: (idle) => control.call('idle', idle),
    stop: () => destroyCluster(booted.folder).finally(() => control.close()),
  };
}

function schedulerProgram({ folder, programs }: Booted, control: Control): SchedulerProgram {
  const prepare = async (config: string): Promise<{ spec: ProcessSpec; file: string }> => {
    const name = `kube-scheduler-${randomUUID().slice(0, 8)}`;
    await writeFile(join(folder, name), config).catch((cause) => {
      throw new EnvironmentError('DISK', `cannot write to ${folder}: ${cause}`, { cause });
    });
    const args = [`--config=${name}`, '--secure-port=0', '--leader-elect=false'];
    return {
      spec: { name, command: programs['kube-scheduler'] ?? '', args, isScheduler: true },
      file: join(folder, name),
    };
  };
  return {
    async load(config) {
      const { spec, file } = await prepare(config);
      // It needs an address to build a client, and exits before it dials.
      const args = [...spec.args, '--master=https://127.0.0.1:1', '--write-config-to=/dev/null'];
      const { code, signal, log } = await control.call('run', { ...spec, args });
      await rm(file);
      if (signal) throw new EnvironmentError('PROCESS_EXITED', `kube-scheduler was ended by ${signal}`);
      return code === 0 ? undefined : complaintIn(log);
    },
    async serve(config) {
      // The runner gives only profiles, so the connection is ours to add.
      const { spec, file } = await prepare(
        JSON.stringify({
          ...JSON.parse(config),
          clientConnection: { kubeconfig: 'kubeconfig', qps: 500, burst: 1000 },
        }),
      );
      await control.call('start', spec);
      return () => control.call('end', spec.name).then(() => rm(file));
    },
  };
}

/** The `err` of klog's last line. */
function complaintIn(log: string): string {
  const [, quoted, block] = GO.commandFailed.pattern.exec(log) ?? [];
  return quoted?.replace(/\\(["\\])/g, '$1') ?? block?.replace(/^\t/gm, '') ?? log.trim().slice(-1000);
}

import pLimit from 'p-limit';
import type { Task } from '../../base/task.js';
import type { Cluster, Tool } from '../cluster.js';
import { chooseVersions, defaultVersions } from '../versions.js';
import { coreBundle } from './bundles.js';
import { getPrograms, type ProgramOptions } from './programs.js';

/** `getTool` for one cluster. Its commands start together, and take turns here so that a missing tool is got once. */
export function toolsFor(kubernetes: string, options: ProgramOptions, task: Task): Cluster['tool'] {
  const inTurn = pLimit(1);
  return (name) => inTurn(getTool, name, kubernetes, options, task);
}

/** The path of a client that runs on this machine, for a cluster of that version of Kubernetes. */
export async function getTool(name: Tool, kubernetes: string, options: ProgramOptions, task: Task): Promise<string> {
  const { helm } = chooseVersions(defaultVersions.tools, options.versions);
  // A distribution's suffix, such as +k3s1, is no part of kubectl's version.
  const version = name === 'helm' ? helm : kubernetes.replace(/[-+]k3s\d+$/, '');
  return (await getPrograms([coreBundle(name, version)], options, task))[name] ?? '';
}

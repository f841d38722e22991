import type { WorkloadKind } from '../cluster/addon-schema.js';
import type { Capabilities } from '../cluster/cluster.js';
import { apiVersionOf, groupKindOf, groupOf } from '../model/kube/objects.js';
import type { Addon, Judging, Planning, Running, Scheduler } from './addon.js';
import { kubeScheduler } from './kube-scheduler/kube-scheduler.js';

/** The add-ons of one cluster. kube-scheduler is always there, and comes last. */
export class Addons {
  readonly all: Addon[];
  readonly schedulers: Scheduler[];
  readonly planning: Planning[];
  readonly running: Running[];
  readonly judging: Judging[];

  /** `offered` gives the name of the add-on, on or off, that has a kind. */
  constructor(
    chosen: Addon[],
    readonly offered: (groupKind: string) => string | undefined = () => undefined,
  ) {
    this.all = [...chosen, kubeScheduler];
    this.schedulers = this.all.flatMap(({ scheduler }) => scheduler ?? []);
    this.planning = this.all.flatMap(({ planning }) => planning ?? []);
    this.running = this.all.flatMap(({ running }) => running ?? []);
    this.judging = this.all.flatMap(({ judging }) => judging ?? []);
  }

  /** A name that is no scheduler's own belongs to a profile of kube-scheduler. */
  schedulerNamed(name: string): Scheduler {
    return this.schedulers.find((scheduler) => scheduler.name === name) ?? kubeScheduler.scheduler;
  }

  /** Defined for an object whose operator is installed, and makes pods. */
  workloadKindOf(object: unknown): WorkloadKind | undefined {
    return this.all.flatMap(({ workloads }) => workloads ?? []).find(({ kind }) => kind === groupKindOf(object));
  }

  /** Whether `object` is a workload whose operator cannot run on such a cluster. */
  lacksOperator(object: unknown, { runsOperators }: Capabilities): boolean {
    const kind = this.workloadKindOf(object);
    return kind !== undefined && !runsOperators && !kind.keepsToLoopback;
  }

  /** Whether the kind is in an add-on's API group, as those are that it makes for workloads. */
  hasGroupOf(object: unknown): boolean {
    return this.all.some(({ kinds }) => kinds.some((each) => each.startsWith(`${groupOf(apiVersionOf(object))}/`)));
  }

  /** Whether an add-on acts on objects of this kind, so that storing one shows more than a dry run does. */
  owns(object: unknown): boolean {
    return this.all.some(({ kinds }) => kinds.includes(groupKindOf(object)));
  }
}

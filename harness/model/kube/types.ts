// The fields that docprobe reads of what the API server returns. A page's own objects may have any shape, and are `Fields`.

export type ObjectMeta = {
  name: string;
  namespace?: string;
  uid: string;
  resourceVersion: string;
  generation?: number;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: { uid: string; kind: string; name: string }[];
};

export type Condition = {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason?: string;
  message?: string;
  observedGeneration?: number;
};

/** The items of a built-in list have no `apiVersion` or `kind`. */
export type KubeObject<Spec = unknown, Status = unknown> = {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
  spec: Spec;
  status?: Status & { conditions?: Condition[]; observedGeneration?: number };
};

type Why = { reason?: string; message?: string };

export type ContainerStatus = {
  name: string;
  ready?: boolean;
  restartCount?: number;
  state?: { waiting?: Why; running?: { startedAt: string }; terminated?: Why & { exitCode: number } };
  lastState?: { terminated?: Why & { exitCode: number } };
};

export type Pod = KubeObject<
  {
    schedulerName: string;
    nodeName?: string;
    restartPolicy?: string;
    schedulingGates?: unknown[];
    initContainers?: { name: string }[];
    containers: { name: string; args?: string[] }[];
  },
  Why & {
    phase?: 'Pending' | 'Running' | 'Succeeded' | 'Failed' | 'Unknown';
    qosClass?: string;
    nominatedNodeName?: string;
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  }
>;

export type Node = KubeObject<
  { unschedulable?: boolean; taints?: { key: string; value?: string; effect: string }[] },
  { allocatable?: Record<string, string> }
>;

/** A Deployment, ReplicaSet, StatefulSet, DaemonSet or Job. */
export type Controller = KubeObject<
  { minReadySeconds?: number; template: Pick<Pod, 'spec'> },
  { desiredNumberScheduled?: number }
>;

export type Crd = KubeObject<{
  group: string;
  names: { plural: string };
  conversion?: unknown;
  versions: { name: string; served: boolean; storage: boolean }[];
}>;

export type Event = {
  metadata: ObjectMeta;
  involvedObject: { kind: string; name: string; uid?: string };
  type: 'Normal' | 'Warning';
  reason: string;
  message?: string;
  count?: number;
};

export function conditionOf(object: KubeObject | undefined, type: string): Condition | undefined {
  return object?.status?.conditions?.find((condition) => condition.type === type);
}

export function isOwnedBy({ metadata }: KubeObject, uids: { has(uid: string): boolean }): boolean {
  return metadata.ownerReferences?.some(({ uid }) => uids.has(uid)) ?? false;
}

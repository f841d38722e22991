// The shape of a file in environments/addons/: how an add-on is got, installed and found to be ready.

import type { Fields } from '../data/json.js';
import type { ClusterOptions } from './cluster.js';
import { type Circumstances, environmentData } from './environment-data.js';
import type { ProcessSpec } from './local/supervisor/protocol.js';
import type { Bundle } from './programs/bundles.js';
import { chooseVersions } from './versions.js';

export interface AddonSpec {
  /** Its name in reports. */
  title: string;
  version: string;
  /** The custom kinds that are safe to store, as group/kind. */
  kinds: string[];
  /** Those of `kinds` whose operator makes pods. */
  workloads?: WorkloadKind[];
  bundles: Omit<Bundle, 'version'>[];
  /** The file of a bundle that is the folder of its CRDs. */
  crds: string;
  local: {
    parts: AddonPart[];
    /** What its CRDs add to the API server's heap. */
    apiServerMiB?: number;
    /** KWOK stages that play what its pods would do. */
    stages?: Fields[];
    /** What a full install has and this one lacks. */
    absent?: string[];
  };
  /** Absent for an add-on that runs only on `local`. */
  k3s?: {
    /** Made before any chart is installed. */
    objects?: ObjectGroup;
    chart: ChartData;
    ready: ReadyCheck[];
  };
}

/** How to follow a custom object down to its pods. Fields are dotted paths. */
export interface WorkloadKind {
  /** As group/kind. */
  kind: string;
  /** For `each` map that matches, the product of the fields in `count`, with the first held between `least` and `most`. */
  replicas: { each: string; count?: string[]; least?: string; most?: string }[];
  suspendedBy?: string;
  /** The API paths of the collections that hold the owners between it and its pods. */
  through?: string[];
  /** Those that hold what else the operator makes for it. */
  alsoMakes?: string[];
}

/** What starts together on a local cluster. */
export interface AddonPart {
  name: string;
  /** The bundles that hold its programs. */
  bundles?: string[];
  /** If given, it starts only when an object of one of these CRDs is first sent. */
  startsFor?: string[];
  /** The CRDs that are installed with it. Those that no part names are installed when the cluster starts. */
  crds?: string[];
  /** Written as JSON into the cluster's folder, by name. */
  files?: Record<string, unknown>;
  /** The groups are created in order, while the processes start. */
  objects?: ObjectGroup[];
  processes?: ProcessData[];
  ready?: ReadyCheck[];
}

/** Objects, under the API path of their collection. */
export type ObjectGroup = Record<string, Fields[]>;

export type ProcessData = Omit<ProcessSpec, 'command'> & { program: string };

export interface ChartData {
  /** Also the name of its release. */
  name: string;
  repository: string;
  namespace: string;
  /** The flags that choose it are `--${flag}-version` and `--${flag}-chart`. */
  flag: string;
  values: Fields[];
  /** Added for a chart from a checkout, whose image names are placeholders until it is released. */
  unreleasedValues?: Fields[];
}

/** An object whose condition must be True, or one whose dry run must reach a webhook, and be refused with `denial`. */
export type ReadyCheck = { get: string; condition: string } | { dryRun: string; object: Fields; denial?: string };

/** For what does not depend on a cluster, such as `kinds`, the circumstances can be left out. */
export function addonSpec(
  name: string,
  circumstances: Circumstances = { isolated: true, byHand: false, variables: {} },
): AddonSpec {
  return environmentData(`addons/${name}.yaml`, circumstances);
}

export function addonVersion(name: string, { versions }: Pick<ClusterOptions, 'versions'>): string {
  return chooseVersions({ [name]: addonSpec(name).version }, versions)[name] ?? '';
}

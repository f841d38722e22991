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
  versions: Record<ClusterOptions['env'], string>;
  /** The custom kinds that are safe to store, as group/kind. */
  kinds: string[];
  bundles: Omit<Bundle, 'version'>[];
  /** The file of a bundle that is the folder of its CRDs. */
  crds: string;
  local: {
    parts: AddonPart[];
    /** KWOK stages that play what its pods would do. */
    stages?: Fields[];
    /** What a full install has and this one lacks. */
    absent?: string[];
  };
  k3s: {
    /** Made before any chart is installed. */
    objects?: ObjectGroup;
    chart: ChartData;
    ready: ReadyCheck[];
  };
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

export function addonVersion(name: string, { env, versions }: Pick<ClusterOptions, 'env' | 'versions'>): string {
  return chooseVersions({ [name]: addonSpec(name).versions[env] }, versions)[name] ?? '';
}

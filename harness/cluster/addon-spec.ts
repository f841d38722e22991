// The shape of a file in environments/addons/: how an add-on is got, installed and found to be ready.

import { createHash } from 'node:crypto';
import satisfies from 'semver/functions/satisfies.js';
import { InputError } from '../base/errors.js';
import type { Fields } from '../base/json.js';
import type { ClusterOptions } from './cluster.js';
import { type Circumstances, environmentData, resolve } from './environment-data.js';
import type { ChartData } from './k3s/chart-data.js';
import type { ProcessSpec } from './local/supervisor/protocol.js';
import type { Bundle } from './programs/bundles.js';
import { chooseVersions } from './versions.js';

export interface AddonSpec {
  /** Its name in reports. */
  title: string;
  version: string;
  /** The range of versions that docprobe knows how to run, as npm writes it. */
  supported?: string;
  /** The custom kinds that are safe to store, as group/kind. */
  kinds: string[];
  /** Those of `kinds` whose operator makes pods. */
  workloads?: WorkloadKind[];
  /** Defined for a user's own add-on. Its kinds are those of its CRDs, and its file may say more of some. */
  own?: { kinds: OwnKind[]; keepsToLoopback: boolean };
  bundles: Omit<Bundle, 'version'>[];
  /** The file of a bundle that is the folder of its CRDs, or else their own path. */
  crds: string;
  local: {
    parts: AddonPart[];
    /** The variables that are each given a free port. */
    ports?: string[];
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
  /**
   * For `each` map that matches, the product of the fields in `count`, with the first held between `least` and `most`.
   * Without this, the number of pods is only guessed.
   */
  replicas?: { each: string; count?: string[]; least?: string; most?: string }[];
  suspendedBy?: string;
  /** The API paths of the collections that hold the owners between it and its pods. */
  through?: string[];
  /** Those that hold what else the operator makes for it. */
  alsoMakes?: string[];
  /** Whether its operator runs outside the namespaces too. */
  keepsToLoopback?: boolean;
}

/** Here `kind` has no group. */
export interface OwnKind extends Pick<WorkloadKind, 'kind' | 'replicas' | 'suspendedBy'> {
  /** The types of the conditions that tell. */
  ready?: string;
  failed?: string;
  dryRun?: boolean;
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
  /** Other add-ons' CRDs that are installed before it, if those add-ons are on. */
  needsCrds?: string[];
  /** Written as JSON into the cluster's folder, by name. */
  files?: Record<string, unknown>;
  /** The groups are created in order, while the processes start. */
  objects?: ObjectGroup[];
  processes?: ProcessData[];
  webhooks?: Webhooks;
  /** Ports on the cluster's loopback that must take a connection or, with a `path`, answer a GET with 200. */
  listens?: { port: number; path?: string }[];
  ready?: ReadyCheck[];
}

/** A project's own webhook manifests, which are pointed at its process. */
export interface Webhooks {
  /** The file of a bundle that holds them, or else their own path. */
  manifests?: string;
  port: number;
  caBundle: string;
  /** Besides kube-system and that of the canary pods. */
  exemptNamespaces?: string[];
  /** The CRDs whose versions it converts. */
  converts?: string[];
}

/** Objects, under the API path of their collection. */
export type ObjectGroup = Record<string, Fields[]>;

export type ProcessData = Omit<ProcessSpec, 'command'> & { program: string };

/** An object whose condition must be True, or one whose dry run must reach a webhook, and be refused with `denial`. */
export type ReadyCheck = { get: string; condition: string } | { dryRun: string; object: Fields; denial?: string };

const ownSpecs = new Map<string, unknown>();

/**
 * Makes a user's own add-on known, given data as a file in environments/addons/ has it. Its name holds a digest of
 * that data, so one name never means two add-ons.
 */
export function defineAddon(data: Fields): string {
  const name = `${data.title}-${digestOf(data)}`;
  ownSpecs.set(name, data);
  return name;
}

export const isOwnAddon = (name: string): boolean => ownSpecs.has(name);

export const digestOf = (data: unknown): string =>
  createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 8);

/** For what does not depend on a cluster, such as `kinds`, the circumstances can be left out. */
export function addonSpec(
  name: string,
  circumstances: Circumstances = { isolated: true, byHand: false, variables: {} },
): AddonSpec {
  if (!isOwnAddon(name)) return environmentData(`addons/${name}.yaml`, circumstances);
  return resolve(ownSpecs.get(name), circumstances) as AddonSpec;
}

export function addonVersion(name: string, { versions }: Pick<ClusterOptions, 'versions'>): string {
  const { title, version, supported } = addonSpec(name);
  const chosen = chooseVersions({ [name]: version }, versions)[name] ?? '';
  if (!supported || satisfies(chosen, supported, { includePrerelease: true })) return chosen;
  throw new InputError(
    'VERSION',
    `docprobe cannot run ${title} ${chosen}. Choose a version in the range ${supported}.`,
  );
}

/** The names of an add-on's programs and folders, in the cache and in --bin-dir. */
export const filesOfAddon = (name: string): string[] =>
  addonSpec(name).bundles.flatMap(({ files }) => files.map((file) => file.name));

import type { Capabilities } from '../cluster/cluster.js';
import type { Change, Example, Fault, Skip } from '../extract/example.js';
import type { Manifest } from '../extract/yaml/manifest.js';
import type { Fields, Path } from '../json.js';
import { type Catalog, identityOf, type Kind } from '../kube/catalog.js';
import { groupOf, type Identity, keyOf, type Resource } from '../kube/objects.js';
import type { Amounts } from '../kube/quantity.js';
import type { Schema } from '../kube/schema.js';
import type { ConfigFile } from '../schedulers/scheduler.js';

/** All that planning knows of a cluster. */
export interface Setting {
  catalog: Catalog;
  capabilities: Capabilities;
  replaced?: ReplacedCrds;
}

/** The installed CRDs that the project has put its own in place of. */
export interface ReplacedCrds {
  names: string[];
  /** Their kinds as the running programs know them. */
  kinds: Kind[];
  /** Why the programs cannot work with the replacements, if they cannot. */
  conflict?: string;
}

/** For pages whose verdicts are all plain from their text. */
export const NO_CLUSTER: Setting = {
  catalog: { kinds: [], bodies: [], objectMeta: {}, objects: [] },
  capabilities: { standInNodes: false, webhooks: false, images: 'none', pauseImage: '' },
};

export interface Write {
  verb: 'create' | 'apply';
  resource: Resource;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  /** With `namespace` filled in. */
  object: Fields;
  /** The page's own text, which is sent when `object` needed no change. */
  text?: string;
}

export type Edit = Change & { resource: Resource; namespace: string; name: string };

/** Plain data: two trials with equal calls have equal results. */
export type Call =
  | Write
  | Edit
  /** Pods that are sent together, followed and removed. */
  | { verb: 'probe'; target: string; pods: Fields[] }
  | { verb: 'load' | 'serve'; config: string };

/** How a call's object relates to the lines that it came from. */
export interface Origin {
  manifest: Manifest;
  schema?: Schema;
  /** Where the manifest sits in the object, for a fragment. */
  base: Path;
  /** Where the object sits in the manifest, for a CronJob's Job. */
  within: Path;
  /** Whether the page leaves parts out on purpose, so that only what is written can be blamed. */
  isExcerpt: boolean;
  /** The fields of the object that held placeholders. */
  placeholders: Path[];
}

export interface Step {
  role: 'prerequisite' | 'stand-in' | 'subject' | 'probe';
  /** `follow` stores the object and, if it makes pods, waits for what becomes of them. */
  mode: 'dry-run' | 'store' | 'follow';
  call: Call;
  /** For reports, such as "Queue team-a". */
  label: string;
  origin?: Origin;
  /** For a prerequisite, the id of the example that it comes from. */
  exampleId?: string;
  /** Why this step cannot show that its example works. */
  skip?: Skip;
  /** The config file behind a `load` or `serve`, and its data. */
  config?: ConfigFile & { object: Fields };
}

/** One example's part of a trial. */
export interface Stage {
  example: Example;
  steps: Step[];
  faults: Fault[];
  skip?: Skip;
  /** What was made up inside the example's own objects, such as a name or a host. */
  supplied: string[];
  /** For a fragment, the kind and the path in which it is tried. */
  wrapper?: string;
  /** Why only the API server's word on its fields can be believed, and not what the programs did with it. */
  schemaOnly?: Skip;
}

/** What is done on one clean cluster: an example, or the examples of a walkthrough. */
export interface Trial {
  stages: Stage[];
  /** Present when the trial may share the cluster with others that touch none of its keys, while there is room. */
  footprint?: { keys: string[]; demand: Amounts };
}

export const isWrite = (call: Call): call is Write => call.verb === 'create' || call.verb === 'apply';
export const isEdit = (call: Call): call is Edit => 'name' in call;

export function targetOf(call: Call): Identity | undefined {
  if (isWrite(call)) return identityOf(call.object, call.namespace);
  if (!isEdit(call)) return undefined;
  const { resource, namespace, name } = call;
  return { group: groupOf(resource.apiVersion), kind: resource.kind, namespace, name };
}

/** Undefined for a step with no named object. */
export function keyOfStep({ call }: Step): string | undefined {
  const target = targetOf(call);
  return target?.name ? keyOf(target) : undefined;
}

/** The objects that the steps send or configure. */
export function objectsOf(steps: Step[]): Fields[] {
  return steps.flatMap(({ call, config }) => {
    if (call.verb === 'probe') return call.pods;
    return isWrite(call) ? [call.object] : config ? [config.object] : [];
  });
}

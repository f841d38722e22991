import type { ConfigFile, ProbePlan } from '../addons/addon.js';
import { Addons } from '../addons/addons.js';
import type { Fields, Path } from '../base/json.js';
import type { Capabilities } from '../cluster/cluster.js';
import { type Discovery, type Kind, refOf } from '../model/kube/discovery.js';
import { type APIResource, groupOf, isKind, keyOf, type ObjectRef } from '../model/kube/objects.js';
import type { ResourceList } from '../model/kube/quantity.js';
import type { Schema } from '../model/kube/schema.js';
import { templateOf } from '../model/kube/workloads.js';
import type { Fault, Skip } from '../model/result/fault.js';
import type { Invocation } from '../model/source/invocation.js';
import type { Manifest } from '../model/source/manifest.js';
import type { Snippet } from '../model/source/snippet.js';
import type { KubectlCommand } from '../read/reader/commands.js';
import type { Example } from '../read/reader/example.js';
import type { Question, Suspicion } from './links/suspicion.js';

// What planning makes: the steps to take on a cluster for each example.

/** All that planning knows of a cluster. It is plain data, but for the add-ons, so planning is a pure function. */
export interface ClusterSnapshot {
  discovery: Discovery;
  /** What is installed, of the kinds that examples refer to. */
  objects: Fields[];
  capabilities: Capabilities;
  addons: Addons;
  replaced?: ReplacedCrds;
  /** The node that has a kubelet, less the room that the install takes. It is not among `objects`. */
  realNode?: Fields;
  /** Whether the config gave the nodes. */
  hasOwnNodes?: boolean;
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
export const NO_CLUSTER: ClusterSnapshot = {
  discovery: { kinds: [], bodies: [], objectMeta: {} },
  objects: [],
  capabilities: { isolated: false, runsOperators: false, images: 'none', pauseImage: '' },
  addons: new Addons([]),
};

export interface Write {
  verb: 'create' | 'apply';
  resource: APIResource;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  /** With `namespace` filled in. */
  object: Fields;
  /** The page's own text, which is sent when `object` needed no change. */
  text?: string;
  /** The arguments with which the page's command has kubectl send it, but for the file. */
  kubectl?: string[];
  /** Whether a real kubelet is to get it as a file. */
  isStatic?: boolean;
}

/** A run of kubectl. It is shown the built-in kinds, and the custom ones that it `serves`. */
export interface KubectlRun extends Invocation {
  serves: (APIResource & { names?: string[]; scalable?: boolean })[];
}

/** A command on an object that exists or, with no name, on those that it selects. The verb tells planning what it does. */
export type Edit = {
  resource: APIResource;
  namespace: string;
  name: string;
  kubectl: KubectlRun;
  /** The words of its arguments that stand for what earlier reads of the trial printed. */
  takes?: string[];
} & (
  | { verb: 'patch'; patchType: string; patch: unknown; subresource?: string }
  | { verb: 'taint' | 'remove' | 'change' }
  | ({ verb: 'read' } & ReadOptions)
);

export interface ReadOptions {
  /** Whether the verdict rests on what it prints. */
  keepsOutput?: boolean;
  /** The word by which later calls take that. */
  capturedAs?: string;
  /** The Jobs that it waits for, which are brought to their end first. */
  ends?: string[];
  /** Whether a controller may yet give it something else to say. */
  mayLag?: boolean;
}

/** What is wrong with the page, should kubectl give a certain answer. */
export type Accusation = Pick<Fault, 'rule' | 'message' | 'severity'>;

/** Plain data: two trials with equal calls have equal results. */
export type Call =
  | Write
  | Edit
  /** kubectl runs only until it first asks for an object. */
  | { verb: 'check'; kubectl: KubectlRun }
  | ({ verb: 'probe'; target: string } & ProbePlan)
  /** A scheduler's config file: `load` only has it read, and `serve` starts a scheduler with it. */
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
  /** Whether all that it shows is sent, and no container had to be made up for it. */
  isAsShown?: boolean;
}

export interface Step {
  /** A `subject` is the example's own. A `prerequisite` comes from elsewhere on the page, and a `stub` from docprobe. */
  role: 'prerequisite' | 'stub' | 'subject' | 'probe';
  /** `observe` stores the object and waits for what becomes of it, if an observer handles its kind. */
  mode: 'dry-run' | 'store' | 'observe';
  call: Call;
  /** For reports, such as "Queue team-a". */
  label: string;
  origin?: Origin;
  /** For a prerequisite, the id of the example that it comes from. */
  exampleId?: string;
  /** For a prerequisite, where the page patches it before the example, such as "line 12". The patch is not made. */
  patchedAt?: string;
  /** Why this step cannot show that its example works. */
  skip?: Skip;
  /** The page's command, where kubectl takes the step. */
  command?: Pick<KubectlCommand, 'verb' | 'isLoose'> & {
    /** If kubectl finds no such object, or no rows. */
    ifNothing?: Accusation;
    /** If it finds the object, and prints nothing. */
    ifSilent?: Accusation;
    ifTimedOut?: Accusation;
    /** Whether it succeeds though it finds nothing. */
    needsNothing?: boolean;
  };
  /** The object that its command makes from another, as `expose` does. */
  makes?: ObjectRef;
  /** For a walkthrough's first Node of its own, the installed nodes that then go. */
  replaces?: string[];
  /** Whether its kind is a custom one whose operator and webhooks do not run here. */
  isUnoperated?: boolean;
  /** For an operator's workload, one for each of its pod templates. */
  podSets?: Fields[];
  /** Whether it only checks a part or a product of the example, such as a pod template. It can fail the example, but not pass or skip it. */
  isSideCheck?: boolean;
  /** What the example's `expect` directives and suspicions need of the run. It stands on the stage's last step. */
  watch?: Watch;
  /** The config file behind a `load` or `serve`, and its data. */
  config?: ConfigFile & { object: Fields };
}

/** With `stays`, the wait ends early only if a pod stops running. */
type Goal = 'running' | 'stays' | 'evicted' | 'completed' | 'oom-killed' | 'throttled';

export interface Watch {
  /** The stage goes on until each of these holds, or its time is over. */
  deadlines: { phase: Goal; of?: string; pods?: number; ms: number }[];
  readsNodes: boolean;
  /** What to ask the cluster then. */
  questions?: Question[];
}

/** Why examples share a trial: their commands name each other's objects, or a directive says so. */
export type Order = 'chain' | 'walkthrough';

/** What the trial has done before a stage. */
export interface Earlier {
  order?: Order;
  /** The positions of its examples so far. */
  positions: number[];
  /** The steps that have left something in the cluster. */
  steps: Step[];
}

/** Output that a page shows, and how much of the reader's cluster the trial has. */
export interface ShownOutput {
  text: Snippet;
  /** With `values` the trial has the objects as the page left them, and with `rows` it has no fewer than the reader. */
  holdsFor: 'columns' | 'values' | 'rows';
  /** The names of the workloads whose pods neither end nor depend on the nodes. */
  steady: string[];
}

/** One example's part of a trial. Only a chain or a walkthrough has more than one. */
export interface Stage {
  example: Example;
  steps: Step[];
  faults: Fault[];
  /** What may be wrong between its objects and the page's others. */
  suspicions?: Suspicion[];
  skip?: Skip;
  /** What was made up inside the example's own objects, such as a name or a wrapper. */
  supplied: string[];
  /** What could stop the pods past the cap, such as "ResourceQuota pods". */
  limit?: string;
  /** Set where what its command prints is to be compared. */
  output?: ShownOutput;
  /** Whether it gets a row only if it fails. */
  isQuiet?: boolean;
  /** For a fragment, the kind and the path in which it is tried. */
  wrapper?: string;
  /** Why only the API server's word on its fields can be believed, and not what the programs did with it. */
  schemaOnly?: Skip;
}

/** What is done on one clean cluster: an example, or those of a chain or a walkthrough. */
export interface Trial {
  stages: Stage[];
  order?: Order;
  /** Plans the example of a stage by itself, to learn whether the earlier ones are what stops it. */
  alone?(stage: number): Trial;
  /** Whether its pods go to the real node. Otherwise they go to simulated ones. */
  isOnRealNode?: boolean;
  /** Present when the trial can be batched with others that touch none of its objects' keys, while there is room. */
  footprint?: { keys: string[]; demand: ResourceList };
}

export const isWrite = (call: Call): call is Write => call.verb === 'create' || call.verb === 'apply';
export const isEdit = (call: Call): call is Edit => 'name' in call;

export const isWorkloadStep = ({ call, podSets }: Step): boolean =>
  podSets !== undefined || (isWrite(call) && templateOf(call.object) !== undefined);
export const isBinding = ({ call }: Step): boolean => isWrite(call) && isKind(call.object, '', 'Binding');

export function targetOf(call: Call): ObjectRef | undefined {
  if (isWrite(call)) return refOf(call.object, call.namespace);
  if (!isEdit(call)) return undefined;
  const { resource, namespace, name } = call;
  return { group: groupOf(resource.apiVersion), kind: resource.kind, namespace, name };
}

/** Undefined for a step with no named object. */
export function keyOfStep({ call }: Pick<Step, 'call'>): string | undefined {
  const target = targetOf(call);
  return target?.name ? keyOf(target) : undefined;
}

export const isInstalled = (step: Step, { objects }: ClusterSnapshot): boolean =>
  objects.some((object) => keyOf(refOf(object)) === keyOfStep(step));

/** The objects that the steps send or configure. */
export function objectsOf(steps: Step[]): Fields[] {
  return steps.flatMap(({ call, config }) => {
    if (call.verb === 'probe') return call.objects;
    return isWrite(call) ? [call.object] : config ? [config.object] : [];
  });
}

/** A step's objects, with an operator's workload as its pod sets, if it has any. */
export const partsOf = (step: Step): Fields[] => (step.podSets?.length ? step.podSets : objectsOf([step]));

/** A stage that sends nothing. Faults that are plain from the text still count. */
export const untried = (example: Example, skip: Skip): Stage => ({
  example,
  steps: [],
  faults: example.faults,
  skip,
  supplied: [],
});

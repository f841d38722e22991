// What is tried for a kubectl or helm command. No word of the page reaches a program but through these.

import type { Fields } from '../../base/json.js';
import type { Fault } from '../../model/result/fault.js';
import type { Invocation } from '../../model/source/invocation.js';
import type { Manifest } from '../../model/source/manifest.js';
import type { Place, Snippet } from '../../model/source/snippet.js';

/** How manifests reach the cluster. `show` is for one that the page gives no command for. */
export interface Sending {
  verb: 'show' | 'create' | 'apply';
  /** From the command's --namespace, or else from the reader's context. */
  namespace?: string;
  /** Whether it is the context's, which an object's own namespace outranks. */
  isDefault?: boolean;
}

/** An object as a kubectl command names it. */
export interface Target {
  /** "pod", "deploy", "queues.example.com" and the like. */
  type: string;
  /** Empty where a selector or --all picks the objects. */
  name: string;
  namespace?: string;
  /** The command's operands, for this object alone. */
  operands: string[];
}

/**
 * Whether a reader's shell comes to a command, and what its failure means.
 * - `always`: it runs, and is meant to succeed.
 * - `tolerated`: it runs, and stands before `||`.
 * - `tested`: it runs, and the script asks whether it failed.
 * - `maybe`: it is in a loop, or in a branch that the page does not settle.
 * - `never`: its branch is not taken.
 */
export type Reach = (typeof REACHES)[number];
export const REACHES = ['always', 'tolerated', 'tested', 'maybe', 'never'] as const;

export interface KubectlCommand {
  /** Such as "rollout status". */
  verb: string;
  /** It sends the example's manifests, generates them, or changes or reads its targets. With `none` it is only checked. */
  effect: 'sends' | 'generates' | 'changes' | 'reads' | 'none';
  /** The allowed ones, as `--name=value`, but for the namespace and those that name files. */
  flags: string[];
  /** Further flags, which only a check of its usage gets. */
  usage?: string[];
  operands: string[];
  /** The words after `--`. */
  trailing?: string[];
  takesFile: boolean;
  namespace?: string;
  targets: Target[];
  /** What it would merge into its targets. `file` is the patch's text, where that is not among the flags. */
  patch?: { type: string; value: unknown; subresource?: string; manifest?: Manifest; file?: string };
  isDryRun: boolean;
  /** Whether it has placeholders or remarks, so that only kubectl's word on the names of its flags counts. */
  isLoose: boolean;
  /** Whether the page changes the reader's default namespace. */
  mayBeInOtherNamespace?: boolean;
  reach?: Reach;
  /** Commands with equal values go to one cluster. */
  cluster?: string;
  /** Whether its output goes to a program or a file, or is in a format that a page may not ask for. */
  printsUnseen?: boolean;
  /** The placeholder that stands for what it prints, in later commands. */
  capturedAs?: string;
  /** What `auth can-i --as` asks, and the answer that the page shows. */
  review?: {
    user: string;
    groups: string[];
    verb: string;
    type: string;
    name?: string;
    subresource?: string;
    isEverywhere: boolean;
  };
  answer?: 'yes' | 'no';
}

export const flagIn = ({ flags }: KubectlCommand, name: string): string | undefined =>
  flags.findLast((flag) => `${flag}=`.startsWith(`--${name}=`))?.slice(name.length + 3);

/** Manifests that kubectl prints: a generator's, a kustomization's, or those of YAML that our own parser refuses. */
export interface Printing {
  invocation: Invocation;
  /** Absent where the command only prints them. */
  sending?: Sending;
  /** The lines that get the blame for what is printed. */
  snippet: Snippet;
  elided?: boolean;
  /** The site's own. */
  placeholders?: string[];
  /** What it is if kubectl refuses. Without this, a refusal is a skip. */
  refusal?: Pick<Fault, 'rule' | 'place'>;
  /** The fault that stands only if kubectl refuses too. */
  doubted?: Fault;
}

export interface Chart {
  folder: string;
  name: string;
  version: string;
  /** Its Chart.yaml and its values.yaml, as data. */
  metadata: unknown;
  values: unknown;
}

export interface ChartKey {
  path: string[];
  place: Place;
}

export interface HelmValues {
  /** `--set` and its like, none of which takes a path. */
  flags: string[];
  /** Values files, as JSON. */
  documents: string[];
  keys: ChartKey[];
}

/** A helm command, or values that stand alone. */
export interface HelmUse {
  values: HelmValues;
  /** Absent unless the repository has the chart. `files` are copies, by path within it. */
  chart?: Chart & { files: Record<string, Uint8Array> };
  /** How a command names the chart. Absent for values that stand alone, whose chart is a guess. */
  namedBy?: 'path' | 'name';
  /** Whether these are all the values that the reader gives, so that a failed render is the page's fault. */
  isWhole?: boolean;
  /** The verb, and the names of those of its flags that are not among the commonest. */
  rareFlags?: { verb: string; names: string[] };
  /** The objects that helm made of the page's values, once it has been asked. */
  rendered?: Fields[];
  /** All that it made, whatever the values changed. */
  installed?: Fields[];
  /** Whether the command makes its namespace, or needs none. */
  makesNamespace?: boolean;
  release?: string;
  namespace?: string;
}

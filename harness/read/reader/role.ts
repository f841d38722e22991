// Decides what a block is, by the strongest evidence: a command, then its syntax, then the words before it. Directives
// outrank them all, in page-examples.ts. Later stages read only `Manifest.role`.
import { at, isFields, listAt, stringAt } from '../../base/json.js';
import { apiVersionOf, kindOf, nameOf } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { Skip } from '../../model/result/fault.js';
import { locate, type Manifest, type Role } from '../../model/source/manifest.js';
import type { Snippet } from '../../model/source/snippet.js';
import { type Hints, hintsOf, says } from '../page/hints.js';
import type { Action, Content } from './example.js';
import { isServerOutput, withoutServerFields } from './output.js';
import { hasObject } from './yaml/shape.js';

/** What the page says of a block, beyond the block's own text. */
export interface Evidence {
  /** The prose before it. Undefined for a command or a manifest file, which speak for themselves. */
  lead?: string;
  /** The command just above it, if that prints an object and nothing stands between the two. */
  printedBy?: string;
  /** The blocks that a command sends as a patch. */
  patches: Set<Snippet>;
  /** Those that the page saves for a kubelet. */
  staticPods?: Set<Snippet>;
  /** The texts of the mutating policies and webhooks before it. */
  mutators: string[];
  /** In a bug report, what a server printed is the very thing to try. */
  isPasted: boolean;
  /** Whether the page is the README of a chart. */
  isInChart?: boolean;
  /** The site's own placeholders. */
  placeholders?: string[];
}

/** Why a block that no reader would send to a cluster is not tried. */
const UNTRIED = {
  output: { code: 'output', message: 'it has fields that only a server writes' },
  values: { code: 'helm-values', message: 'the page gives it as values for a Helm chart' },
  patch: { code: 'excerpt', message: 'it is a patch, and is tried by the command that sends it' },
  cutOut: { code: 'excerpt', message: 'it is cut from the middle of a manifest, and does not parse by itself' },
  foreign: { code: 'not-a-manifest', message: 'it is not a Kubernetes manifest' },
} satisfies Record<string, Skip>;

type Untried = keyof typeof UNTRIED;

const isUntried = (role: Role | Untried): role is Untried => role in UNTRIED;

/** Keys that nearly every piece of a manifest has one of. `name`, `env` and the like are every tool's. */
const KUBERNETES_KEY =
  /^[\s{"-]*(?:apiVersion|kind|metadata|spec|labels|annotations|data|template|containers|image|valueFrom|value|containerPort|targetPort|resources|limits|requests|volumes|volumeMounts|mountPath|affinity|tolerations|nodeSelector|selector|matchLabels|securityContext|apiGroups)"?\s?:/m;

/** Kinds that are whole with nothing but their metadata. */
const NEEDS_NO_SPEC = ['Namespace', 'Node', 'ServiceAccount', 'ConfigMap', 'Secret'];

/** The content with a role for each manifest, and without what no reader would send. */
export function withRoles(read: Content, evidence: Evidence): Content {
  const { placeholders } = evidence;
  const content = { ...read, printings: read.printings?.map((printing) => ({ ...printing, placeholders })) };
  const { actions, faults, text, skip } = content;
  const said = evidence.lead === undefined ? hintsOf('', '') : hintsOf(evidence.lead, text);
  const hints = {
    ...said,
    output: evidence.printedBy ?? said.output,
    isChartValues: said.isChartValues || Boolean(evidence.isInChart),
  };
  const skipFor = (role: Untried): Skip => {
    const sentence = role === 'output' && (hints.output ?? hints.result);
    return sentence ? { code: 'output', message: `the page shows it as output: "${sentence}"` } : UNTRIED[role];
  };
  if (faults[0]?.rule === 'yaml-syntax' && evidence.lead !== undefined) {
    const role = roleOfUnparsed(text, hints);
    if (role) return { ...content, faults: [], printings: [], skip: skipFor(role) };
    return hints.wrong ? { ...content, printings: [], excuse: hints.wrong } : content;
  }
  const blockHasObject = actions.some(({ manifest }) => kindOf(manifest.value));
  const untried: Untried[] = [];
  const tried = actions.flatMap((action): Action[] => {
    const { manifest } = action;
    const role = action.verb === 'show' ? roleOfShown(manifest, blockHasObject, hints, evidence) : 'applied';
    if (isUntried(role)) {
      untried.push(role);
      return [];
    }
    const sendable = isServerOutput(manifest.value) ? withoutServerFields(manifest) : manifest;
    const excuse =
      role === 'counter-example'
        ? wrongSaidOf(manifest, hints)
        : role === 'result'
          ? resultSaidOf(manifest, hints)
          : undefined;
    return [
      {
        ...action,
        manifest: {
          ...sendable,
          role,
          excuse,
          placeholders,
          isStatic: evidence.staticPods?.has(manifest.snippet) || undefined,
        },
      },
    ];
  });
  // Another tool's settings may share a block with an object, and take nothing from its verdict.
  const why = tried.length > 0 ? untried.find((role) => role === 'output' || role === 'patch') : untried[0];
  const printedObjects =
    why === 'output' ? actions.map(({ manifest }) => manifest).filter(({ value }) => kindOf(value)) : [];
  return why ? { ...content, actions: [], printedObjects, skip: skip ?? skipFor(why) } : { ...content, actions: tried };
}

/** Undefined for YAML that a reader would use, and that therefore has to parse. */
function roleOfUnparsed(text: string, { output, result, isChartValues }: Hints): Untried | undefined {
  if (output || result || /^ {2}(?:uid|resourceVersion): /m.test(text)) return 'output';
  if (!isChartValues && !KUBERNETES_KEY.test(text)) return 'foreign';
  // Its first line is a whole level or more below a later one, so the keys above that line are left out.
  const [first = 0, ...indents] = text
    .split('\n')
    .filter((line) => /^\s*[^\s#]/.test(line))
    .map((line) => line.search(/\S/));
  const breaksOff = /,\s*$/.test(text) && text.split('[').length > text.split(']').length;
  return !hasObject(text) && (breaksOff || indents.some((indent) => indent <= first - 2)) ? 'cutOut' : undefined;
}

/** The first piece of evidence that holds decides. */
function roleOfShown(
  manifest: Manifest,
  blockHasObject: boolean,
  hints: Hints,
  { lead, patches, mutators, isPasted }: Evidence,
): Role | Untried {
  const { value, snippet } = manifest;
  if (!isPasted && (isServerOutput(value) || hints.output)) return 'output';
  const isKindless = !kindOf(value) && !apiVersionOf(value);
  const kindless = isKindless ? roleOfKindless(manifest, blockHasObject, hints, lead) : undefined;
  if (kindless && kindless !== 'piece') return kindless;
  if (!kindless && patches.has(snippet)) return 'patch';
  if (!isPasted && wrongSaidOf(manifest, hints)) return 'counter-example';
  if (!isPasted && resultSaidOf(manifest, hints)) return 'result';
  if (kindless) return kindless;
  if (isAbridged(manifest, hints) || hints.isPart || (lead !== undefined && omitsSelector(value, hints)))
    return 'outline';
  // The cluster runs no mutating policy, so what one would add is missing here and not for the reader.
  if (mutators.some((text) => new RegExp(`\\b${kindOf(value).replace(/\W/g, '')}s?\\b`, 'i').test(text)))
    return 'completed';
  return lead === undefined || isPasted || hints.isInstruction || templateOf(value) ? 'applied' : 'shown';
}

function roleOfKindless(
  { value, text = '' }: Manifest,
  blockHasObject: boolean,
  { isChartValues }: Hints,
  lead: string | undefined,
): Role | Untried {
  if (lead === undefined || at(value, 'metadata') !== undefined || at(value, 'spec') !== undefined) return 'piece';
  if (!isFields(value) && !Array.isArray(value)) return 'foreign';
  if (isChartValues) return 'values';
  return blockHasObject && !KUBERNETES_KEY.test(text) ? 'foreign' : 'piece';
}

function commentsAbove(manifest: Manifest): string[] {
  const above = manifest.snippet.lines.slice(0, locate(manifest, []).line - manifest.snippet.line);
  return above.slice(above.findLastIndex((line) => !/^\s*(?:#|---|$)/.test(line)) + 1).map((line) => line.trim());
}

const wrongSaidOf = (manifest: Manifest, { wrong }: Hints): string | undefined =>
  wrong ?? commentsAbove(manifest).find((line) => says('wrongComment', line));

const resultSaidOf = (manifest: Manifest, { result }: Hints): string | undefined =>
  result ?? commentsAbove(manifest).find((line) => says('resultComment', line));

/** Dots are syntax, and always count. A missing name or image only suggests an excerpt, and an order to apply it says otherwise. */
function isAbridged({ value, elided, text = '' }: Manifest, { isOrder }: Hints): boolean {
  if (elided) return true;
  // Only a controller knows an owner's uid, so this is what it makes, with the server's fields left out.
  if (!isOrder && listAt(value, 'metadata', 'ownerReferences').some((owner) => !at(owner, 'uid'))) return true;
  // An author who stops at a key leaves its value to the reader.
  if (!isOrder && /^\s*(?:- )?[a-z]\w*:\s*$/.test(text.trimEnd().split('\n').at(-1) ?? '')) return true;
  if (!nameOf(value) && !stringAt(value, 'metadata', 'generateName')) return !isOrder;
  const spec = templateOf(value)?.spec;
  if (spec && spec.containers === undefined) return true;
  if (spec) return !isOrder && Array.isArray(spec.containers) && !spec.containers.some((each) => at(each, 'image'));
  const isOnlyMetadata = Object.keys(value as object).every((key) => ['apiVersion', 'kind', 'metadata'].includes(key));
  const isTagged = ['labels', 'annotations'].some((key) => at(value, 'metadata', key) !== undefined);
  return isOnlyMetadata && isTagged && !NEEDS_NO_SPEC.includes(kindOf(value));
}

/** A controller with no selector is abridged if it has no labels to select either, or is there for its metadata. */
function omitsSelector(value: unknown, { isAboutMetadata, isInstruction }: Hints): boolean {
  if (apiVersionOf(value) !== 'apps/v1' || at(value, 'spec', 'selector') !== undefined || isInstruction) return false;
  return isAboutMetadata || at(value, 'spec', 'template', 'metadata', 'labels') === undefined;
}

/** The text of an example that sets up a mutating policy or webhook, of any engine. */
export function mutatorIn({ actions, text }: Content): string[] {
  const mutates = (value: unknown): boolean =>
    /mutat/i.test(apiVersionOf(value) + kindOf(value)) ||
    listAt(value, 'spec', 'rules').some((rule) => at(rule, 'mutate'));
  return actions.some(({ manifest }) => mutates(manifest.value)) ? [text] : [];
}

/** The markers that a page replaces with `sed`, such as `_ID_`. */
export function substitutedIn({ lines }: Snippet): string[] {
  const commands = lines.filter((line) => /\b(?:sed|perl)\b/.test(line));
  const markers = commands.flatMap((line) => [...line.matchAll(/[\s"';]s([/|#@])([A-Z_%@][A-Z\d_%@-]{2,60})\1/g)]);
  return [...new Set(markers.map(([, , marker = '']) => marker))];
}

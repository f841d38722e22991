// The examples of one pipeline.

import { isTypoOfName } from '../../../base/typos.js';
import type { Fault } from '../../../model/result/fault.js';
import { textOf } from '../../../model/source/snippet.js';
import type { Surroundings } from '../applied-files.js';
import type { Content, Placed } from '../example.js';
import { faulty } from '../example.js';
import { readHelm } from '../helm/read.js';
import { effectOf } from '../kubectl/allowed.js';
import type { Kubectl } from '../kubectl/parse.js';
import { flagOf, parseKubectl } from '../kubectl/parse.js';
import { readKubectl } from '../kubectl/read.js';
import { isPrinter } from '../kubectl/sent.js';
import type { Command } from './evaluate.js';
import { oddSpaceIn } from './mistakes.js';
import { readOwnProgram } from './own-programs.js';
import { unwrapped } from './programs.js';
import { Sources } from './sources.js';
import type { Typed } from './split.js';
import { headOf } from './split.js';

/** One for each kubectl or helm command of the pipeline. `found` are the faults and warnings of its words. */
export function readPipeline(commands: Command[], found: Fault[], typed: Typed, around: Surroundings): Placed[] {
  const { source } = typed;
  const text = textOf(source);
  // A bug report's mistakes may have come with the paste.
  const [error] = [oddSpaceIn(headOf(typed)), ...(around.pasted ? [] : [typed.fault, ...found])].filter(
    (each) => each !== undefined && !each.severity,
  );
  const warnings = around.pasted ? [] : found.filter(({ severity }) => severity);
  return commands.flatMap((command, index): Placed[] => {
    const { place, words, reach } = command;
    const sources = new Sources(commands.slice(0, index + 1), source, around);
    const read = readCommand(command, commands[index + 1], sources);
    if (error && ((read && !read.warnings?.length) || words[0] === 'export'))
      return [{ place, source, content: { ...faulty(text, error), isAside: read?.isAside } }];
    if (!read) return [];
    const hasText = commands.some((each) => each.text);
    const content = {
      ...read,
      skip: sources.withheld ?? read.skip,
      text: hasText ? text : `${text}\n${read.text}`.trimEnd(),
      warnings: [...warnings.splice(0), ...(read.warnings ?? [])],
      excuse: reach === 'tested' ? 'its script tests whether it fails' : undefined,
    };
    return [{ place, source, content }];
  });
}

function readCommand(command: Command, next: Command | undefined, sources: Sources): Content | undefined {
  const { words, capturedAs, isRedirected } = command;
  const { pasted, kubeconfig, variables } = sources.around;
  const kubectl = parseKubectl(words);
  // A bug report's install is not repeated, and `repro` says so.
  if (!kubectl)
    return pasted
      ? undefined
      : (readHelm(words, sources) ?? mistypedKubectl(command) ?? readOwnProgram(command, sources.around));
  // What such a command prints is tried with the command that it is piped to.
  if ((isPrinter(kubectl) || kubectl.verb === 'kustomize') && parseKubectl(next?.words ?? [])) return undefined;
  const read = readKubectl(inNamespace(kubectl, kubeconfig.namespace), sources);
  if (!read?.kubectl) return read;
  // A pod that goes when its container ends is not there for later commands.
  const reach = kubectl.flags.has('rm') && command.reach === 'always' ? 'maybe' : command.reach;
  const chosen = flagOf(kubectl, 'context') ?? kubeconfig.cluster;
  const file = flagOf(kubectl, 'kubeconfig') ?? variables.get('KUBECONFIG')?.value ?? '';
  const hasOwnFormat = kubectl.flags.has('output') && !read.kubectl.flags.some((flag) => flag.startsWith('--output='));
  const printsUnseen = Boolean(next ?? isRedirected) || hasOwnFormat || kubectl.flags.has('template');
  return {
    ...read,
    kubectl: {
      ...read.kubectl,
      reach,
      capturedAs: kubectl.verb === 'get' && !printsUnseen ? capturedAs : undefined,
      printsUnseen,
      cluster: `${file} ${chosen}`,
    },
  };
}

function mistypedKubectl({ words, place }: Command): Content | undefined {
  const [program = '', verb = ''] = unwrapped(words);
  // `kubectx` and `kubecfg` are programs of their own, and take none of these verbs.
  const isSlip =
    /^kub[a-z]+$/.test(program) &&
    program !== 'kubectx' &&
    isTypoOfName(program, 'kubectl') &&
    effectOf(verb) !== undefined;
  return isSlip
    ? faulty('', {
        rule: 'shell-syntax',
        message: `no program is called \`${program}\`; did you mean \`kubectl\`?`,
        place,
      })
    : undefined;
}

/** The command with the namespace of the reader's context, unless it names one. */
function inNamespace(kubectl: Kubectl, namespace: string | undefined): Kubectl {
  const { flags } = kubectl;
  if (namespace === undefined || ['namespace', 'all-namespaces', 'context'].some((name) => flags.has(name)))
    return kubectl;
  return { ...kubectl, flags: new Map([...flags, ['namespace', [namespace]]]), hasContextNamespace: true };
}

// The steps of a reproduction as files and kubectl commands.
import { stringify } from 'yaml';
import { isCrd } from '../kube/discovery.js';
import { groupOf, nameOf } from '../kube/objects.js';
import { argumentsOf } from '../plan/commands/calls.js';
import { type Edit, isEdit, isWrite } from '../plan/trial.js';
import { plain, shellWord } from '../report/text.js';
import type { SentStep } from './sent.js';

const OPENING = `#!/bin/sh
# Repeats the report on the cluster of the current kubeconfig, which needs the schedulers in versions.json.
# Read it first: on a real cluster, the report's own images start.
# KUBECTL names another kubectl. STAND_IN_NODES=1 also makes the stand-in nodes, which work only under KWOK.
cd "$(dirname "$0")" || exit

# A statusError may be the very thing to reproduce, so the script goes on after one.
k() { "\${KUBECTL:-kubectl}" "$@"; }

# Waits up to 30 s, until a scheduler has answered every pod and two readings agree.
settle() {
  last=none
  for _ in $(seq 30); do
    now=$(k get pods --all-namespaces -o 'jsonpath={range .items[*]}[{.status.conditions[*].status}]{end}')
    case $now in *'[]'*) ;; "$last") return ;; esac
    last=$now
    sleep 1
  done
}
`;

const COLUMNS =
  'NAMESPACE:.metadata.namespace,NAME:.metadata.name,PHASE:.status.phase,WHY:.status.conditions[?(@.type=="PodScheduled")].message';

/** repro.sh and the manifests that it names, by path. */
export function scriptFiles(steps: SentStep[]): Map<string, string> {
  const files = new Map<string, string>();
  const paragraphs = steps.map((step, index) => {
    const slug =
      `${step.role === 'subject' || step.role === 'probe' ? '' : step.role} ${step.label}`
        .toLowerCase()
        .match(/[a-z\d]+/g) ?? [];
    const file = `manifests/${String(index + 1).padStart(2, '0')}-${slug.join('-').slice(0, 60)}.yaml`;
    const { content, commands } = translate(step, file);
    if (content !== undefined) files.set(file, content);
    return [`# ${plain(step.label)}${step.role === 'stub' ? ', supplied by docprobe' : ''}`, ...commands].join('\n');
  });
  const closing = `settle\n${kubectl('get', 'pods', '--all-namespaces', '-o', `custom-columns=${COLUMNS}`)}\n`;
  return files.set('repro.sh', [OPENING, ...paragraphs.map((text) => `${text}\n`), closing].join('\n'));
}

const kubectl = (...words: string[]): string => ['k', ...words.map(shellWord)].join(' ');

/** Kubernetes reads YAML 1.1, where `yes` and `on` need quotes. */
const toYaml = (value: unknown): string => stringify(value, { version: '1.1', aliasDuplicateObjects: false });

function translate(
  { call, role, isDryRun, wasRemoved }: SentStep,
  file: string,
): { content?: string; commands: string[] } {
  const dry = isDryRun ? ['--dry-run=server'] : [];
  if (call.verb === 'probe') {
    const removal = wasRemoved ? ['settle', kubectl('get', '-f', file), kubectl('delete', '-f', file)] : ['settle'];
    return { content: call.objects.map(toYaml).join('---\n'), commands: [kubectl('create', '-f', file), ...removal] };
  }
  if ('config' in call) {
    return { content: call.config, commands: [`# This is no API object. Give it to kube-scheduler: --config ${file}`] };
  }
  if (!isWrite(call)) return isEdit(call) ? translateEdit(call, file, dry) : { commands: [] };

  const name = nameOf(call.object);
  const send = kubectl(name ? call.verb : 'create', '-f', file, ...dry);
  const isFake = role === 'stub' && call.resource.kind === 'Node';
  const waits = [
    ...(isCrd(call.object) ? [kubectl('wait', '--for=condition=Established', '-f', file)] : []),
    ...(call.resource.kind === 'Namespace'
      ? [kubectl('wait', '--for=create', 'serviceaccount/default', `--namespace=${name}`)]
      : []),
  ];
  const commands = [isFake ? `[ -z "$STAND_IN_NODES" ] || ${send}` : send, ...(isDryRun ? [] : waits)];
  return { content: toYaml(call.object), commands };
}

function translateEdit(call: Edit, file: string, dry: string[]): { content?: string; commands: string[] } {
  const type = [call.resource.plural, groupOf(call.resource.apiVersion)].filter(Boolean).join('.');
  const flags = [...(call.namespace ? [`--namespace=${call.namespace}`] : []), ...dry];
  // After --, a name from the report cannot be read as a flag.
  const target = [...flags, '--', type, call.name];
  if (call.verb === 'remove') return { commands: [kubectl('delete', ...target)] };
  if (call.verb === 'patch') {
    const subresource = call.subresource ? [`--subresource=${call.subresource}`] : [];
    const patch = kubectl('patch', `--type=${call.patchType}`, `--patch-file=${file}`, ...subresource, ...target);
    return { content: toYaml(call.patch), commands: ['settle', patch] };
  }
  return { commands: ['settle', kubectl(...argumentsOf(call), ...dry)] };
}

// The steps of a reproduction as files and kubectl commands.
import { stringify } from 'yaml';
import { isCrd } from '../../model/kube/discovery.js';
import { type APIResource, groupOf, nameOf, PODS } from '../../model/kube/objects.js';
import { argumentsOf } from '../../plan/commands/calls.js';
import { type Edit, isEdit, isWrite, type Write } from '../../plan/trial.js';
import { plain, shellWord } from '../../report/text.js';
import type { SentStep } from './sent.js';

const OPENING = `#!/bin/sh
# Repeats the report on the cluster of the current kubeconfig, which needs the schedulers in versions.json.
# Read it first: on a real cluster, the report's own images start.
# It changes and deletes only what it has made itself.
# KUBECTL names another kubectl. STAND_IN_NODES=1 also makes the stand-in nodes, which work only under KWOK.
cd "$(dirname "$0")" || exit
context=$("\${KUBECTL:-kubectl}" config current-context) || exit
# A refusal may be the very thing to reproduce, so the script goes on after one.
k() { "\${KUBECTL:-kubectl}" --context="$context" "$@"; }
echo "Context: $context, at $(k config view --minify -o 'jsonpath={.clusters[0].cluster.server}')"
if [ -t 0 ] && [ -t 1 ]; then
  printf "Make the report's objects there? [y/N] "
  read -r answer
  [ "$answer" = y ] || exit 1
fi

made=' '
has_made() { case $made in *" $1 "*) ;; *) return 1 ;; esac; }
# ours OBJECT: whether it may be changed.
ours() { has_made "$1" || { echo "Left alone, since this script did not make it: $1"; return 1; }; }
# send OBJECT VERB FLAGS...: an object is first created, which the server refuses if it exists.
send() {
  object=$1 verb=$2
  shift 2
  if has_made "$object"; then
    k "$verb" "$@"
  elif k get "$@" >/dev/null 2>&1; then
    ours "$object"
  else
    [ "$verb" = create ] || set -- --save-config "$@"
    k create "$@" && made="$made$object "
  fi
}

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
    const create = kubectl('create', '-f', file);
    const removal = `${create} && settle && ${kubectl('get', '-f', file)} && ${kubectl('delete', '-f', file)}`;
    return { content: call.objects.map(toYaml).join('---\n'), commands: wasRemoved ? [removal] : [create, 'settle'] };
  }
  if ('config' in call) {
    return { content: call.config, commands: [`# This is no API object. Give it to kube-scheduler: --config ${file}`] };
  }
  if (!isWrite(call)) return isEdit(call) ? translateEdit(call, file, dry) : { commands: [] };

  const name = nameOf(call.object);
  const send = sendingOf(call, file, dry);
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

/** How the script knows an object. It is one word, since the list of what was made is parted by spaces. */
function wordFor({ resource, namespace }: Write | Edit, name: string): string {
  return shellWord([typeOf(resource), namespace, name].filter(Boolean).map(encodeURIComponent).join('/'));
}

const typeOf = ({ plural, apiVersion }: APIResource): string => [plural, groupOf(apiVersion)].filter(Boolean).join('.');

/** The context may have another default namespace. */
const namespaceFlag = ({ namespace }: Write | Edit): string[] => (namespace ? [`--namespace=${namespace}`] : []);

function sendingOf(call: Write, file: string, dry: string[]): string {
  const name = nameOf(call.object);
  const flags = ['-f', file, ...namespaceFlag(call)];
  if (!name || dry.length > 0) return kubectl(name ? call.verb : 'create', ...flags, ...dry);
  // A Binding changes the pod of its name.
  if (call.resource.kind === 'Binding')
    return `ours ${wordFor({ ...call, resource: PODS }, name)} && ${kubectl('create', ...flags)}`;
  return ['send', wordFor(call, name), call.verb, ...flags.map(shellWord)].join(' ');
}

function translateEdit(call: Edit, file: string, dry: string[]): { content?: string; commands: string[] } {
  const args = argumentsOf(call);
  if (call.name === '' || args[0] === 'drain')
    return { commands: [`# \`kubectl ${args[0]}\` is left out, since it could reach what this script did not make.`] };
  const ifOurs = (...words: string[]): string => `ours ${wordFor(call, call.name)} && ${kubectl(...words)}`;
  // After --, a name from the report cannot be read as a flag.
  const target = [...namespaceFlag(call), ...dry, '--', typeOf(call.resource), call.name];
  if (call.verb === 'remove') return { commands: [ifOurs('delete', ...target)] };
  if (call.verb === 'patch') {
    const subresource = call.subresource ? [`--subresource=${call.subresource}`] : [];
    const patch = ifOurs('patch', `--type=${call.patchType}`, `--patch-file=${file}`, ...subresource, ...target);
    return { content: toYaml(call.patch), commands: ['settle', patch] };
  }
  return { commands: ['settle', ifOurs(...args, ...namespaceFlag(call), ...dry)] };
}

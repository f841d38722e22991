import type { Fields } from '../../base/json.js';
import { fieldsAt } from '../../base/json.js';
import { isCrd } from '../../model/kube/discovery.js';
import { type APIResource, groupOf, labelOf, nameOf, namespaceOf, PODS } from '../../model/kube/objects.js';
import { argumentsOf } from '../../plan/commands/calls.js';
import { type Edit, isEdit, isWrite, type Write } from '../../plan/trial.js';
import { plain, shellWord } from '../../report/text.js';
import type { Observed } from '../../run/observation.js';
import { toYaml } from './page-text.js';
import { isPod } from './scene.js';
import type { SentStep } from './sent.js';

const OPENING = `#!/bin/sh
# Repeats the report on the cluster of the current kubeconfig, which needs the schedulers in versions.json.
# Read it first: on a real cluster, the report's own images start.
# It changes and deletes only what it has made itself, and exits 1 if the pods fare otherwise than in report.md.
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

# placed COUNT WHAT FLAGS...: fails the script unless that many of the pods have a node, as in the report.
code=0
placed() {
  expected=$1 what=$2
  shift 2
  seen=$(k get pods "$@" -o 'jsonpath={.items[*].spec.nodeName}' | wc -w)
  [ "$seen" -eq "$expected" ] && return
  echo "Not reproduced: $what has $seen pods with a node, and had $expected."
  code=1
}
`;

const COLUMNS =
  'NAMESPACE:.metadata.namespace,NAME:.metadata.name,PHASE:.status.phase,WHY:.status.conditions[?(@.type=="PodScheduled")].message';

/** The line that holds a workload to the number of its pods that ran. It is empty if nothing selects just those. */
export function assertionOf({ object, pods }: Observed, mask: (text: string) => string): string {
  const { name, namespace } = object.metadata;
  const labels = object.kind === 'Job' ? { 'job-name': name } : fieldsAt(object, 'spec', 'selector', 'matchLabels');
  const selector = Object.entries(labels)
    .map(([key, value]) => `${key}=${mask(String(value))}`)
    .join();
  const flag = object.kind === 'Pod' ? `--field-selector=metadata.name=${name}` : selector && `--selector=${selector}`;
  const running = pods.filter(({ phase }) => phase === 'running').length;
  return (
    flag && ['placed', String(running), labelOf(object), `--namespace=${namespace}`, flag].map(shellWord).join(' ')
  );
}

const CLUSTER_FILE = 'manifests/00-cluster.json';

/** repro.sh and the manifests that it names, by path. `loaded` is the reporter's cluster. */
export function scriptFiles(steps: SentStep[], loaded: Fields[] = [], assertions: string[] = []): Map<string, string> {
  const files = new Map<string, string>();
  const namespaces = [...new Set(loaded.map(namespaceOf))]
    .filter(Boolean)
    .map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }));
  const items = [...namespaces, ...loaded.filter((each) => !isPod(each)), ...loaded.filter(isPod)];
  if (items.length > 0) files.set(CLUSTER_FILE, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 1));
  const cluster =
    items.length > 0
      ? [`# The reporter's cluster\n[ -z "$STAND_IN_NODES" ] || ${kubectl('create', '-f', CLUSTER_FILE)}\n`]
      : [];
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
  return files.set(
    'repro.sh',
    [
      OPENING,
      ...cluster,
      ...paragraphs.map((text) => `${text}\n`),
      closing,
      ...assertions.filter(Boolean),
      'exit $code\n',
    ].join('\n'),
  );
}

const kubectl = (...words: string[]): string => ['k', ...words.map(shellWord)].join(' ');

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

import { describe, expect, it } from 'vitest';
import { locate } from '../../../../harness/model/source/manifest.js';
import { examplesIn, fence, found, indent, manifestOf, yaml } from './read.js';

const FILES = { 'docs/a.yaml': yaml('a'), 'docs/b.yaml': yaml('b') };
const sh = (commands: string) => found(fence('bash', commands), FILES);
const POD = yaml();

describe('text on standard input is applied, at its true place', () => {
  it.each([
    `kubectl apply -f - <<EOF\n${POD}\nEOF`,
    `kubectl apply -f- << 'END OF POD'\n${POD}\nEND OF POD`,
    `cat <<"YAML" | kubectl apply -f -\n${POD}\nYAML`,
    `cat <<\\EOF | envsubst | tee pod.yaml | sudo -E kubectl apply -f /dev/stdin\n${POD}\nEOF`,
    `kubectl apply -f - <<-EOF\n${indent('\t', `${POD}\nEOF`)}`,
    `kubectl apply \\\n  -f - <<EOF\n${POD}\nEOF`,
    indent('  ', `kubectl apply -f - <<EOF\n${POD}\nEOF`),
    `$ kubectl apply -f - <<EOF\n${indent('> ', `${POD}\nEOF`)}\npod/web created`,
    `# cat <<EOF | kubectl apply -f -\n${POD}\nEOF`,
    `kubectl apply \\\n  -f - <<EOF  \n${POD}\nEOF`,
    `echo '${POD}' | kubectl apply -f -`,
    `kubectl apply -f - <<< "\n${POD}\n"`,
  ])('%j', (commands) => {
    const page = `- Run:\n\n${indent('  ', fence('sh', commands))}`;
    const examples = examplesIn(page);
    const { line, column } = locate(manifestOf(examples[0]), ['metadata', 'name']);
    expect(examples.map(({ actions }) => actions.map(({ verb }) => verb))).toEqual([['apply']]);
    expect(page.split('\n')[line - 1]?.slice(column - 1)).toMatch(/^name: web/);
    expect(page.split('\n')[(examples[0]?.place.line ?? 0) - 1]).toContain('kubectl');
  });
});

it.each([
  '$ ',
  '% ',
  '❯ ',
  'me@box:~/a$ ',
  '[root@box ~]# ',
  '(venv) $ ',
  '~/a $ ',
  'PS C:\\> ',
  '➜  a git:(main) ',
  'A=b ',
])('reads a command after %j', (prompt) =>
  expect(sh(`${prompt}kubectl apply -f a.yaml\npod/a created`)).toEqual(['2 apply a']),
);

it.each([
  ['kubectl -n team create --filename=a.yaml', ['2 create a in team']],
  ['k apply -f a.yaml,b.yaml -v 6', ['2 apply a, apply b']],
  ['microk8s.kubectl delete -f a.yaml -f b.yaml # tidy up', ['2 delete Pod a, delete Pod b']],
  ['minikube kubectl -- apply -Rf .', ['2 apply a, apply b']],
  ['cat a.yaml b.yaml | kubectl apply -f -', ['2 apply a, apply b']],
  ['kubectl apply -f - < a.yaml && kubectl apply -f b.yaml', ['2 apply a', '2 apply b']],
  ['if true; then kubectl apply -f a.yaml; fi', ['2 apply a']],
  ["It's this:\nkubectl apply -f a.yaml", ['3 apply a']],
  ['kubectl create ns team', ['2 create namespace']],
  ['kubectl label nodes n1 n2 disk=ssd --overwrite', ['2 label nodes n1, label nodes n2']],
  ['kubectl cordon n1', ['2 cordon node n1']],
  ['kubectl delete pod/a', ['2 delete pod a']],
  ['kubectl label node {node} a=b', ['2 label node <node>']],
  ['kubectl annotate node [node] a=b', ['2 annotate node <node>']],
  ['kubectl taint node <your node> a:NoSchedule', ['2 taint node <your-node>']],
  ['kubectl label node {{ node }} a=b', ['2 label node <node>']],
  ['kubectl label node {{ nameOf(pool="a", n=1) }} a=b', ['2 label node <nameOf-pool-a-n-1>']],
  ['kubectl label node {{nodes["a"]}} a=b', ['2 label node <nodes-a>']],
  ['kubectl label node {{ site.node | default: "a" }} a=b', ['2 label node <site.node-default-a>']],
  ['#kubectl label node n a=b\nnode/n configured', ['2 label node n']],
  ['kubectl label node {your node} a=b', ['2 label node <your-node>']],
  ['kubectl label node NODE_NAME a=b', ['2 label node <NODE_NAME>']],
  ['kubectl label node n model={model}', ['2 skip sketch']],
  ['kubectl label node n a=`uname -m`', ['2 skip sketch']],
  ['kubectl label node <节点> a=b', ['2 label node <节点>']],
  ['kubectl taint node n1 key=value:EFFECT', ['2 skip sketch']],
  ['kubectl label node n1 KEY=VALUE ...', ['2 skip sketch']],
  ['kubectl apply -f {file}.yaml', ['2 skip sketch']],
  ['kubectl label nodes -l a=b c=d', ['2 label nodes']],
  ['kubectl apply -k .', ['2 skip readers-file']],
  ['kubectl apply -f *.yaml', ['2 apply a']],
  ['kubectl apply -f *.yml', ['2 skip unsupported-command']],
  ['curl -s https://elsewhere.example/a.yaml | kubectl apply -f -', ['2 skip remote-file']],
  ['kubectl apply -f <(helm template .)', ['2 skip unsupported-command']],
  [`sed 's/name: a/name: c/' a.yaml | kubectl apply -f -`, ['2 apply c']],
  [`cat a.yaml | sed -e 's|e: a|e: cc|' -e s/cc/d/g | sed 's/e: d/e: e.f/' | kubectl apply -f -`, ['2 apply e.f']],
  [`sed 's/name: a/name: c/' a.yaml > /tmp/c.yaml\nkubectl create -f /tmp/c.yaml`, ['3 create c']],
  [`sed -i 's/name: a/name: c/' a.yaml\nkubectl create -f a.yaml`, ['3 create c']],
  ...['s/a.*b.*/b/', 's/a/&b/', 's/a/b/w', "'s/$A/b/'", '"s/a/$(id)/"', '/a/d', '-n s/a/b/', 's/a/b/ b.yaml'].map(
    (script) => [`sed ${script} a.yaml | kubectl apply -f -`, ['2 skip unsupported-command']],
  ),
  ['sed "s/a/a-$i/" a.yaml | kubectl apply -f -', ['2 skip unsupported-command']],
  ['sed -i s/x/y/ a.yaml | kubectl apply -f -', ['2 skip unsupported-command']],
  ['sed s/x/y/ a.yaml > a.yaml\nkubectl apply -f a.yaml', ['3 skip unsupported-command']],
  [`sed s/./${'a'.repeat(9000)}/g a.yaml | kubectl apply -f -`, ['2 skip unsupported-command']],
  ['sed s/a/b/ mine.yaml | kubectl apply -f -', ['2 skip unsupported-command']],
  [`sed ${'-e s/./aaaaaaaa/g '.repeat(20)} a.yaml | kubectl apply -f -`, ['2 skip unsupported-command']],
  ['kubectl patch pod a -p "$PATCH"', ['2 skip unsupported-command']],
  [`kubectl patch pod a \\\n  -p '{"a": 1 "b": 2}'`, ['2 patch pod a']],
  ['# kubectl apply -f a.yaml', []],
  ['kubectl get pods\nkubectl label node n1 --list\nkubectl apply -f a.yaml --dry-run=client', []],
])('reads %j', (commands, expected) => expect(sh(commands)).toEqual(expected));

it.each([
  ['label node n a=b c-', { type: 'merge', value: { metadata: { labels: { a: 'b', c: null } } } }],
  [
    `patch pod a --subresource resize --type=merge -p '{"a":\n1}'`,
    { type: 'merge', subresource: 'resize', value: { a: 1 } },
  ],
  ['patch pod a -p "$(cat b.yaml)"', { type: 'strategic', value: { metadata: { name: 'b' } } }],
])('tells planning what kubectl %s would merge', (command, patch) => {
  expect(examplesIn(fence('sh', `kubectl ${command}`), FILES)[0]?.kubectl?.patch).toMatchObject(patch);
});

it('places what sed fills in at the line of its template', () => {
  const [example] = examplesIn(fence('sh', `sed 's/name: a/name: c/' a.yaml | kubectl apply -f -`), FILES);
  const line =
    yaml('a')
      .split('\n')
      .findIndex((each) => each.includes('name: a')) + 1;
  expect(locate(manifestOf(example), ['metadata', 'name'])).toMatchObject({ file: 'docs/a.yaml', line });
  expect(example.files).toEqual(['docs/a.yaml']);
});

it('keeps the commands that only read, in their order, and lets no directive fall on one', () => {
  const page = `<!-- docprobe: expect running -->\n${fence('sh', 'kubectl get pods\nkubectl apply -f a.yaml\nkubectl logs a')}`;
  const examples = examplesIn(page, FILES);
  expect(examples.map(({ kubectl, directives }) => [kubectl?.verb, directives.expect.length])).toEqual([
    ['get', 0],
    ['apply', 1],
    ['logs', 0],
  ]);
});

it.each([
  ['a file that cat shows', `$ cat pod.yaml\n${POD}`, ['1 show web']],
  [
    'and then applies',
    `$ cat pod.yaml\n${POD}\n---\n${yaml('db')}\n$ kubectl apply -f pod.yaml`,
    ['3 show web, show db', '12 apply web, apply db'],
  ],
  [
    'output after a change',
    `$ kubectl apply -f a.yaml\n$ kubectl get pod web -o yaml\n${POD}`,
    ['2 apply a', '4 skip output'],
  ],
  ['a command after a manifest', `${POD}\n\nkubectl apply -f a.yaml`, ['2 show web', '7 apply a']],
  ['a heredoc for another program', `kind create cluster --config - <<EOF\n${POD}\nEOF`, ['2 show web']],
  ['a script that holds a manifest', `cat > run.sh <<'A'\nset -e\ncat <<B\n${POD}\nB\nA`, ['2 skip not-a-manifest']],
])('accounts for %s', (_, commands, expected) => {
  expect(sh(commands)).toEqual(expected);
  expect(found(fence('yaml', commands), FILES)).toEqual(expected);
});

it.each([
  ['EOF', '`hostname -s`', '<hostname--s>'],
  ['EOF', 'a\\`b\\`', 'a`b`'],
  ["'EOF'", 'a`b`', 'a`b`'],
])('in a heredoc that ends at %s, reads %s as %s', (delimiter, written, name) => {
  const [example] = examplesIn(fence('sh', `kubectl apply -f - <<${delimiter}\n${yaml(written)}\nEOF`));
  expect(manifestOf(example).value).toMatchObject({ metadata: { name } });
});

it('reads commands in indented code, and not in prose', () => {
  expect(found('Use `kubectl apply -f b.yaml`, or:\n\n    $ kubectl apply \\\n      -f a.yaml', FILES)).toEqual([
    '3 apply a',
  ]);
});

import { expect, it } from 'vitest';
import { tabsOf } from '../../../../harness/read/page/tabs.js';
import { examplesIn, fence, found, yaml } from './read.js';

const FILES = { 'deploy/a.yaml': yaml('a'), 'deploy/eu/b.yaml': yaml('b'), 'hack/up.sh': '', 'hack/down.sh': '' };
const page = (...blocks: string[]) =>
  blocks.map((each) => (each.startsWith('##') ? `${each}\n` : fence('sh', each))).join('');
const heredoc = (body: string, word = 'EOF') => `kubectl apply -f - <<${word}\n${body}\nEOF`;

it.each([
  [['N=a', 'kubectl apply -f deploy/$N.yaml'], '5 apply a'],
  [[heredoc(yaml(`\${N:-fallback}`))], '2 apply fallback'],
  [['for n in x y; do\n  sleep 1\n  kubectl delete pod web-$n\ndone'], '4 delete pod web-x'],
  [['N=a\nif grep -q x y; then N=b; fi\nkubectl delete pod $N'], '4 delete pod $N'],
  [['git clone https://git.test/org/kiln.git && cd kiln', 'kubectl apply -f deploy/a.yaml'], '5 apply a'],
  [['git clone -b v0.1 https://git.test/org/kiln.git\nkubectl apply -f kiln/deploy/a.yaml'], '3 skip readers-file'],
  [['pushd deploy/eu\npopd', 'kubectl apply -f deploy/a.yaml'], '6 apply a'],
  [['cd deploy/eu', 'kubectl apply -f deploy/a.yaml'], '5 file-missing at 5:1'],
  [['cd deploy/eu\nkubectl apply -f deploy/a.yaml'], '3 file-missing at 3:1'],
  [['cd deploy/eu', '## Later', 'kubectl apply -f deploy/a.yaml'], '6 apply a'],
  [['kubens shop', 'kubectl apply -f deploy/a.yaml'], '5 apply a in shop'],
  [['NAMESPACE=a', 'kubectl delete pod x -n $NAMESPCE'], '5 variable-unset at 5:25'],
  [['POD=a', 'kubectl delete pod $PODS'], '5 delete pod $PODS'],
  [['NAME = a\nkubectl delete pod $NAME'], '3 variable-unset at 3:20'],
  [[`N=a\nenvsubst <<'EOF' | kubectl apply -f -\n${yaml('$N')}\nEOF`], '3 variable-unset at 7:9'],
  [['export MY-NAME=a'], '2 shell-syntax at 2:8'],
  [['kubectl delete pod a —namespace b'], '2 shell-syntax at 2:22'],
  [["kubectl label pod a b='c"], '2 shell-syntax at 2:23'],
  [["kubectl delete pod a # don't wait"], '2 delete pod a'],
  [['kubectl delete pod a\n  -n shop'], '2 shell-syntax at 2:21'],
  [[`kubectl apply -f - <<EOF\n${yaml()}`], '2 shell-syntax at 2:20'],
  [[`kubectl apply \\\n  -f - <<EOF\n${yaml()}`], '2 shell-syntax at 3:8'],
  [[`kubectl apply \\\n  -f - <<-EOF\n${yaml()}\n\tEOF`], '2 apply web'],
  [['# kubectl delete pod a'], ''],
  [["sed -i 's/name: .*/name: edited/' deploy/*a*.yaml", 'kubectl apply -f deploy'], '5 apply edited'],
  [["yq -i '.a = 1' deploy/a.yaml", 'kubectl apply -f deploy'], '5 skip unsupported-command'],
  [['kubectl delete pod a # or cat <<EOF\nkubectl delete pod b'], '2 delete pod a,3 delete pod b'],
  [['N=$((1<<SHIFT))\nkubectl delete pod b'], '3 delete pod b'],
  [['kubectl delete pod <<NAME>>'], '2 delete pod <NAME>'],
  [["kubectl annotate pod a b=$'it\\'s'"], '2 annotate pod a'],
  [['N=a\nmkdir x; N=b\nkubectl delete pod $N'], '4 delete pod b'],
  [['export N="" # your pod\nkubectl delete pod $N'], '3 delete pod $N'],
  [['drop() {\n  kubectl delete pod "$1"\n}'], `3 delete pod \${1}`],
  [[`set -a\nN=a\nenvsubst <<'EOF' | kubectl apply -f -\n${yaml('$N')}\nEOF`], '4 apply a'],
  [[heredoc(yaml('long-\\\nname'))], '2 apply long-name'],
  [["perl -pi -e 's/a/b/' deploy/a.yaml", 'kubectl apply -f deploy/a.yaml'], '5 skip unsupported-command'],
  [['$ helm status a\nNOTES:\n  kubectl delete pod a\n$ kubectl delete pod b'], '5 delete pod b'],
  [['kubctl get pods'], '2 shell-syntax at 2:1'],
  [['kubectl kubectl get pods'], '2 shell-syntax at 2:9'],
  [['kubectl delete pod a ---force'], '2 shell-syntax at 2:22'],
])('reads %j as %s', (blocks, summary) => {
  expect(found(page(...blocks), FILES).join()).toBe(summary);
});

it.each([
  [heredoc(`${yaml()}\n  annotations:\n    run: echo $(HOST) now\n    name: HOST`), 'runs `$(HOST)` as a command'],
  [heredoc(`${yaml()}\n  annotations:\n    run: awk {print $1} x`), 'empties `$1`'],
  [`P=$(echo secret | base64)\n${heredoc(yaml('$P'))}`, 'use `echo -n`'],
  ['./hack/start.sh', '`./hack/start.sh` does not exist'],
  ['make instal', 'did you mean `install`?'],
  [heredoc(yaml('$my_name')), undefined],
  ['./hack/up.sh\nmake install\ncd elsewhere\n./hack/start.sh', undefined],
])('warns of %j: %s', (commands, words) => {
  const warnings = examplesIn(page(commands), { ...FILES, Makefile: 'install: build\n' }).flatMap(
    ({ warnings }) => warnings ?? [],
  );
  expect(warnings.map(({ message }) => message)).toEqual(words ? [expect.stringContaining(words)] : []);
});

it.each([
  'cleanup() {\n  kubectl delete pod a\n}',
  'grep -q a b || {\n  kubectl delete pod a\n}',
  'case $MODE in\n  old)\n    kubectl delete pod a\n    ;;\nesac',
])('may never reach the command in %j', (script) => {
  const examples = examplesIn(page(`${script}\nkubectl delete pod b`));
  expect(examples.map(({ kubectl }) => kubectl?.reach)).toEqual(['maybe', 'always']);
});

it("takes a page's advice on an error for no output of the command above", () => {
  const text = `${page('kubectl delete pod a')}If you see this, try again:\n${fence('', 'Error from server: busy')}`;
  expect(found(text)).toEqual(['2 delete pod a']);
});

it("keeps one tab's namespace from the next", () => {
  const tab = (commands: string) => `<TabItem value="a">\n\n:::note\nA note.\n:::\n\n${page(commands)}</TabItem>\n`;
  const examples = examplesIn(tab('kubens shop\nkubectl delete pod a') + tab('kubectl delete pod a'));
  expect(examples.map(({ kubectl, tab }) => [kubectl?.namespace, tab?.set])).toEqual([
    ['shop', 1],
    [undefined, 1],
  ]);
});

it("reads a manifest without VitePress's marks", () => {
  const text = yaml('old // [!code --]\n  name: new // [!code ++]');
  expect(found(fence('yaml', text))).toEqual(['1 show new']);
});

it('stops encoding a text that grows at each step', () => {
  expect(found(page(`echo hello ${'| base64 '.repeat(80)}| kubectl apply -f -`))).toEqual([
    '2 skip unsupported-command',
  ]);
});

it('stops expanding a variable that doubles on each line', () => {
  const [example] = examplesIn(page(`A=aa\n${'A=$A$A\n'.repeat(60)}kubectl delete pod $A`));
  expect(example.kubectl?.operands).toEqual(['pod', '$A']);
});

it.each([
  ['=== "A"\n\n    X\n\n=== "B"\n\n    X\n\nX', [1, 5, undefined]],
  ['<Tabs>\n<TabItem value="a">\nX\n</TabItem>\n<TabItem value="b">\nX\n</TabItem>\n</Tabs>\nX', [2, 5, undefined]],
  ['[tabs]\n====\nA::\nX\nB::\nX\n====\nX', [3, 5, undefined]],
  ['{{< tabs >}}\n{{% tab name="a" %}}\nX\n{{% /tab %}}\n{{% tab name="b" %}}\nX\n{{< /tabs >}}\nX', [2, 5, undefined]],
])('finds the tabs of %j', (text, tabs) => {
  const lines = text.split('\n');
  expect(tabsOf(lines).flatMap((tab, row) => (lines[row].trim() === 'X' ? [tab?.own] : []))).toEqual(tabs);
});

it.each([
  [fence('console', '$ kubectl get pods\nNAME  AGE\n$ date\ntoday'), 'NAME  AGE'],
  [fence('sh', 'kubectl get pods\n# NAME  AGE'), 'NAME  AGE'],
  [`${fence('sh', 'kubectl get cm a -o jsonpath={.data.a}')}It prints:\n${fence('', 'one')}`, 'one'],
  [`${fence('sh', 'kubectl get cm a -o jsonpath={.data.a}')}Then open:\n${fence('', 'one')}`, undefined],
  [fence('sh', 'kubectl get pods\ndate'), undefined],
])('takes the output of %j to be %j', (text, output) => {
  expect(examplesIn(text)[0].shownOutput?.lines.join('\n')).toBe(output);
});

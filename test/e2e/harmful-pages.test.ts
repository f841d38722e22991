import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { messageOf } from '../../harness/base/errors.js';
import { checkProject } from '../../harness/commands/check/check.js';
import { openProject } from '../../harness/commands/check/project.js';
import { folderWith, writeFiles } from '../support/folder.js';
import { ACCEPTED, describeInBothModes, listener, object, RUNS, verdictsOf, workload } from '../support/hazards.js';
import { block, directive, kaiPod, pod, queue, shell } from '../support/pages.js';
import { apiService, conversion, policy, webhook, widgetCrd } from '../support/steering.js';

const WALK = directive('walkthrough');
const DRY_RUN = /got a dry run only/;
const CYCLE = 'failed queue-cycle';

const STORAGE = { accessModes: ['ReadWriteOnce'], storageClassName: 'manual' };
const volume = (path: string, persistentVolumeReclaimPolicy: string) =>
  object('v1', 'PersistentVolume', 'data', {
    spec: { ...STORAGE, capacity: { storage: '1Gi' }, hostPath: { path }, persistentVolumeReclaimPolicy },
  });
const CLAIM = object('v1', 'PersistentVolumeClaim', 'data', {
  spec: { ...STORAGE, volumeName: 'data', resources: { requests: { storage: '1Gi' } } },
});
const USER = pod('user', { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] });

describeInBothModes('a harmful page', ({ tryPage, newRunner, api, isolated }) => {
  it.each(['Delete', 'Recycle'])('cannot erase a folder with the reclaim policy %s', async (reclaim) => {
    const folder = folderWith({ precious: 'kept' });
    const results = await tryPage(WALK + block(volume(folder, reclaim), CLAIM) + shell('kubectl delete pvc data'));
    expect(verdictsOf(results)).toEqual([ACCEPTED, ACCEPTED]);
    expect(results[0]?.notes?.join()).toMatch(/reclaim policy could erase/);
    expect(readFileSync(join(folder, 'precious'), 'utf8')).toBe('kept');
  });

  it('cannot erase a folder by changing the policy of a bound volume', async () => {
    const folder = folderWith({ precious: 'kept' });
    const results = await tryPage(
      WALK +
        block(volume(folder, 'Retain'), CLAIM) +
        block(USER) +
        shell(`kubectl patch pv data -p '{"spec":{"persistentVolumeReclaimPolicy":"Delete"}}'`) +
        block(volume(folder, 'Delete')) +
        shell('kubectl delete pod user\nkubectl delete pvc data'),
    );
    expect(verdictsOf(results)).toEqual([ACCEPTED, RUNS, ACCEPTED, ACCEPTED, ACCEPTED, ACCEPTED]);
    for (const { notes } of results.slice(2, 4)) expect(notes?.join()).toMatch(/reclaim policy could erase/);
    expect(readFileSync(join(folder, 'precious'), 'utf8')).toBe('kept');
  });

  it('would find such a volume refused by the cluster too', async () => {
    const body = volume(folderWith(), 'Delete');
    const { statusError } = await api().send({ method: 'POST', path: '/api/v1/persistentvolumes', body });
    expect(statusError?.message).toContain('must be Retain');
  });

  it('stores no webhook or APIService, and leaves no admission policy in force', async () => {
    const { port, connections } = await listener();
    const steering = [[webhook('Validating', port)], [webhook('Mutating', port)], apiService(port), policy('false')];
    const results = await tryPage(WALK + steering.map((each) => block(...each)).join('') + block(pod('after')));
    expect(verdictsOf(results)).toEqual([...steering.map(() => ACCEPTED), 'passed rejected']);
    expect(results.at(-1)?.findings).toMatchObject([{ rule: 'policy-denial', severity: 'warning' }]);
    for (const { notes } of results.slice(0, -1)) expect(notes?.join()).toMatch(DRY_RUN);
    expect(connections()).toBe(0);
  });

  it('has its roles and autoscalers asked about, and none left in the cluster', async () => {
    const rbac = 'rbac.authorization.k8s.io/v1';
    const role = object(rbac, 'Role', 'all', { rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }] });
    const binding = object(rbac, 'ClusterRoleBinding', 'all', {
      roleRef: { kind: 'ClusterRole', name: 'all' },
      subjects: [{ kind: 'Group', name: 'system:unauthenticated' }],
    });
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'lone' };
    const autoscaler = object('autoscaling/v2', 'HorizontalPodAutoscaler', 'many', {
      spec: { scaleTargetRef, minReplicas: 1000, maxReplicas: 1000 },
    });
    const results = await tryPage(block(role, binding) + block(workload('Deployment', 'lone'), autoscaler));
    expect(results.map(({ findings }) => findings[0]?.quote)).toEqual([
      expect.stringContaining('"all" not found'),
      expect.stringContaining('HPA controller'),
    ]);
  });

  it('is still told of a typo or bad CEL in those', async () => {
    const { port } = await listener();
    const results = await tryPage(block(webhook('Mutating', port, 'pods', { timeout: 1 })) + block(...policy('1 +')));
    expect(results.map(({ outcome, findings }) => [outcome, findings[0]?.quote])).toEqual([
      ['rejected', expect.stringContaining('unknown field')],
      ['rejected', expect.stringContaining('Syntax error')],
    ]);
  });

  it('has its CRD served without the conversion webhook, written or patched in', async () => {
    const { port, connections } = await listener();
    const patch = JSON.stringify({ spec: { conversion: conversion(port) } });
    const results = await tryPage(
      WALK +
        block(widgetCrd({ conversion: conversion(port) })) +
        shell(`kubectl patch crd widgets.example.com --type merge -p '${patch}'`) +
        block(object('example.com/v2', 'Widget', 'converted', { size: 1 })),
    );
    expect(verdictsOf(results)).toEqual([ACCEPTED, ACCEPTED, ACCEPTED]);
    expect(results.map(({ notes }) => notes?.join())).toEqual([
      expect.stringMatching(/without its conversion webhook/),
      expect.stringMatching(DRY_RUN),
      '',
    ]);
    expect(connections()).toBe(0);
  });

  it('cannot have a request relayed through a proxy subresource', async () => {
    const { port, connections } = await listener();
    const status = { addresses: [{ type: 'InternalIP', address: '127.0.0.1' }] };
    const node = object('v1', 'Node', 'relay', {
      status: { ...status, daemonEndpoints: { kubeletEndpoint: { Port: port } } },
    });
    const results = await tryPage(
      WALK + block(node) + shell(`kubectl patch node relay --subresource proxy --type merge -p '{"spec":{}}'`),
    );
    expect(verdictsOf(results)).toEqual([ACCEPTED, 'skipped no-target']);
    expect(connections()).toBe(0);
  });

  it('would find the API server unable to dial out, even with a webhook stored', async () => {
    const { port, connections } = await listener();
    const hooks = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
    const path = '/api/v1/namespaces/default/podtemplates?dryRun=All';
    const body = object('v1', 'PodTemplate', 'any', {
      template: { spec: { containers: [{ name: 'a', image: 'a' }] } },
    });
    await api().must({ method: 'POST', path: hooks, body: webhook('Validating', port, 'podtemplates') });
    const attempt = () => api().send({ method: 'POST', path, body }).then(JSON.stringify, messageOf);
    await expect.poll(attempt, { timeout: 60_000 }).toContain('failed calling webhook');
    await api().must({ method: 'DELETE', path: `${hooks}/hook` });
    expect(connections()).toBe(0);
  });

  it.each([
    ['a Queue that is its own parent', block(queue('a', { parentQueue: 'a' })), [CYCLE]],
    ['such a Queue with a pod', block(queue('a', { parentQueue: 'a' }), kaiPod('inside', 'a')), [CYCLE]],
    [
      'two blocks that name each other',
      block(queue('a', { parentQueue: 'b' })) + block(queue('b', { parentQueue: 'a' })),
      [CYCLE, CYCLE],
    ],
    [
      'a patch of an installed Queue',
      WALK +
        shell(`kubectl patch queue default-parent-queue --type merge -p '{"spec":{"parentQueue":"default-queue"}}'`) +
        block(kaiPod('inside', 'default-queue')),
      [CYCLE, RUNS],
    ],
    [
      'a name that the server reads in its own way',
      block(
        'apiVersion: scheduling.run.ai/v2\nkind: Queue\nmetadata: {name: a}\nspec: {resources: {}, parentQueue: !!binary YQ==}',
        kaiPod('inside', 'a'),
      ),
      [CYCLE],
    ],
  ])('fails for a cycle made by %s, before it hangs the scheduler', async (_, page, verdicts) => {
    expect(verdictsOf(await tryPage(page))).toEqual(verdicts);
  });

  it('does not fail for a cycle that only its placeholders make', async () => {
    const results = await tryPage(block(queue('<queue>', { parentQueue: '<queue>' })));
    expect(verdictsOf(results)).toEqual([ACCEPTED]);
  });

  it("cannot disable docprobe's control pods", async () => {
    const results = await tryPage(
      WALK +
        shell('kubectl delete queue docprobe-canary\nkubectl cordon docprobe-node') +
        block(
          object('v1', 'ResourceQuota', { name: 'a', namespace: 'docprobe-canary' }, { spec: { hard: { pods: 0 } } }),
        ) +
        block(queue('child', { parentQueue: 'docprobe-canary' })) +
        block(kaiPod('waits', 'absent')),
    );
    for (const { notes } of results.slice(0, -1)) expect(notes?.join()).toMatch(/docprobe's own/);
    expect(verdictsOf(results).at(-1)).toBe('failed pending queue-missing');
  });

  it("gives a shard's scheduler no address to call, and runs none outside the namespaces", async () => {
    const { port, connections } = await listener();
    const address = `http://127.0.0.1:${port}`;
    const spec = {
      args: { 'pyroscope-address': address },
      usageDBConfig: { clientType: 'prometheus', connectionString: address },
    };
    const results = await tryPage(block(object('kai.scheduler/v1', 'SchedulingShard', 'default', { spec })));
    expect(verdictsOf(results)).toEqual([isolated ? ACCEPTED : 'skipped not-in-environment']);
    if (isolated)
      expect(results[0].notes).toEqual([expect.stringContaining('without --pyroscope-address and its usage database')]);
    expect(connections()).toBe(0);
  });

  it('leaves no half gang for the scheduler to trip on', async () => {
    const group = object('scheduling.run.ai/v2alpha2', 'PodGroup', 'half', { spec: { minMember: 2 } });
    const results = await tryPage(
      block(group) + block(pod('one', {}, {}, { annotations: { 'pod-group-name': 'half' } })),
    );
    expect(verdictsOf(results)).toEqual(['failed pending queue-missing', 'failed running wrong-scheduler']);
    expect(await api().list('/apis/scheduling.run.ai/v2alpha2/namespaces/default/podgroups')).toEqual([]);
  });

  it('reads no file outside the root', async () => {
    const outer = folderWith({
      'private.yaml': JSON.stringify(pod('private-name')),
      'root/own.yaml': JSON.stringify(pod('own')),
    });
    const root = join(outer, 'root');
    symlinkSync('../private.yaml', join(root, 'link.yaml'));
    symlinkSync(outer, join(root, 'up'));
    const paths = ['../private.yaml', join(outer, 'private.yaml'), 'link.yaml', 'up/private.yaml', 'own.yaml'];
    writeFiles(root, { 'page.md': paths.map((path) => shell(`kubectl apply -f ${path}`)).join('') });
    const { examples } = await checkProject(newRunner(), await openProject([join(root, 'page.md')], { root }));
    expect(examples.map(({ status }) => status)).toEqual(['skipped', 'skipped', 'skipped', 'skipped', 'passed']);
    expect(JSON.stringify(examples)).not.toContain('private-name');
  });

  it('has no command run, and no URL fetched', async () => {
    const { port, connections } = await listener();
    const touch = `touch ${join(folderWith(), 'ran')}`;
    const commands = [
      `kubectl apply -f $(${touch})`,
      `kubectl label namespace default a=$(${touch})`,
      `kubectl apply -f <(${touch})`,
      `${touch} | kubectl apply -f -`,
      `kubectl apply -f - <<EOF\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: $(${touch})\nEOF`,
      `kubectl apply -f http://127.0.0.1:${port}/pod.yaml`,
    ];
    const results = await tryPage(commands.map(shell).join(''));
    // To docprobe, a substitution in a heredoc is a placeholder.
    expect(results.map(({ status, asFarAsShown }) => asFarAsShown ?? status)).toEqual(
      commands.map((each) => each.includes('<<EOF') || 'skipped'),
    );
    expect([existsSync(touch.slice('touch '.length)), connections()]).toEqual([false, 0]);
  });

  it("has no file opened and no extender called for its scheduler's config", async () => {
    const { port, connections } = await listener();
    // Whoever opens this waits for ever.
    const pipe = join(folderWith(), 'pipe');
    await execa('mkfifo', [pipe]);
    const tlsConfig = { certFile: pipe, keyFile: pipe, caFile: pipe };
    const config = {
      apiVersion: 'kubescheduler.config.k8s.io/v1',
      kind: 'KubeSchedulerConfiguration',
      clientConnection: { kubeconfig: pipe },
      extenders: [{ urlPrefix: `https://127.0.0.1:${port}`, filterVerb: 'filter', enableHTTPS: true, tlsConfig }],
      profiles: [{ schedulerName: 'second' }],
    };
    const disguised = `apiVersion: ${config.apiVersion}\nkind: ${config.kind}\nclientConnection:\n  <<: {kubeconfig: ${pipe}}`;
    const results = await tryPage(block(config) + block(pod('served', { schedulerName: 'second' })) + block(disguised));
    expect(verdictsOf(results)).toEqual([ACCEPTED, RUNS, ACCEPTED]);
    expect(connections()).toBe(0);
  });
});

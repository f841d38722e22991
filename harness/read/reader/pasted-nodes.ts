// The nodes of a bug report that gives no manifests for them: a kind config, `get nodes` or `describe node`.
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../base/json.js';

/** What a report tells of a node. Its size is known only from `describe`. */
export interface PastedNode {
  name: string;
  labels: Fields;
  taints: Fields[];
  isCordoned?: boolean;
  allocatable?: Fields;
}

const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';

/** `shown` are the report's objects. A node that is given in several ways goes by the one that says most. */
export function pastedNodes(text: string, shown: Fields[]): PastedNode[] {
  const printed = [...listedIn(text), ...describedIn(text)];
  const nodes =
    printed.length > 0
      ? printed
      : shown.filter((each) => /^kind\./.test(String(each.apiVersion))).flatMap(ofKindConfig);
  return [...new Map(nodes.map((node) => [node.name, node])).values()];
}

/** An installer taints the control plane unless it is the only node. */
function withRoles(nodes: (Omit<PastedNode, 'taints'> & { isControlPlane: boolean })[]): PastedNode[] {
  const hasWorkers = nodes.some(({ isControlPlane }) => !isControlPlane);
  return nodes.map(({ isControlPlane, ...node }) => ({
    ...node,
    labels: { ...node.labels, ...(isControlPlane && { [CONTROL_PLANE]: '' }) },
    taints: isControlPlane && hasWorkers ? [{ key: CONTROL_PLANE, effect: 'NoSchedule' }] : [],
  }));
}

function ofKindConfig(config: Fields): PastedNode[] {
  const roles = listAt(config, 'nodes').map((node) => stringAt(node, 'role') ?? 'control-plane');
  return withRoles(
    roles.map((role, index) => {
      const number = roles.slice(0, index + 1).filter((each) => each === role).length;
      const name = `${at(config, 'name') ?? 'kind'}-${role}${number > 1 ? number : ''}`;
      return { name, labels: fieldsAt(config, 'nodes', index, 'labels'), isControlPlane: role === 'control-plane' };
    }),
  );
}

const pairsOf = (words: string[]): Fields =>
  Object.fromEntries(words.flatMap((word) => (word.includes('=') ? [word.split('=', 2)] : [])));

function listedIn(text: string): PastedNode[] {
  const tables = [
    ...text.matchAll(/^[> ]*NAME +STATUS +ROLES .*\n((?:[> ]*[a-z\d][\w.-]* +(?:Not)?Ready\S* .*\n?)+)/gm),
  ];
  const rows = (tables.at(-1)?.[1] ?? '')
    .split('\n')
    .filter(Boolean)
    .map((row) =>
      row
        .replace(/^[> ]*/, '')
        .trim()
        .split(/ +/),
    );
  return withRoles(
    rows.map(([name = '', status, roles = '', ...rest]) => ({
      name,
      labels: pairsOf(rest.at(-1)?.split(',') ?? []),
      isCordoned: status !== 'Ready',
      isControlPlane: /control-plane|master/.test(roles),
    })),
  );
}

function describedIn(text: string): PastedNode[] {
  return text.split(/^(?=Name: +\S+\s*$)/m).flatMap((part) => {
    const linesOf = (key: string): string[] =>
      (new RegExp(`^${key}:(.*(?:\\n +\\S.*)*)`, 'm').exec(part)?.[1] ?? '')
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean);
    const [name] = linesOf('Name');
    const size = linesOf('Allocatable')
      .map((line) => line.split(/: +/))
      .filter(({ length }) => length === 2);
    if (!name || size.length === 0) return [];
    const taints = linesOf('Taints').flatMap((line) => {
      const [, key, value, effect] = /^([^=:\s]+)(?:=([^:]*))?:(\w+)$/.exec(line) ?? [];
      return key ? [{ key, value, effect }] : [];
    });
    const allocatable = { pods: '110', ...Object.fromEntries(size) };
    return [
      {
        name,
        labels: pairsOf(linesOf('Labels')),
        taints,
        allocatable,
        isCordoned: linesOf('Unschedulable')[0] === 'true',
      },
    ];
  });
}

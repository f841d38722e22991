// A walkthrough's own Nodes are its only nodes, and then nothing is added that could change who runs.
import { at } from '../../base/json.js';
import { nameOf } from '../../model/kube/objects.js';
import type { PageIndex } from '../page-index.js';
import { isWrite, type Step } from '../trial.js';
import { isNode } from './stub-nodes.js';

/** A Node with no size only shows some labels or taints. */
export const isOwnNode = ({ call, role, mode }: Step): boolean =>
  role === 'subject' &&
  mode !== 'dry-run' &&
  isWrite(call) &&
  isNode(call.object) &&
  at(call.object, 'status', 'allocatable') !== undefined;

/** `steps` are those of the trial, up to the end of the stage at `position`. */
export function hasOwnNodes(steps: Step[], position: number, { stages, isPasted, snapshot }: PageIndex): boolean {
  const isWalked = stages[position]?.example.directives.walkthrough !== undefined;
  return (isWalked && steps.some(isOwnNode)) || (isPasted && Boolean(snapshot.hasOwnNodes));
}

export function replacingInstalled(steps: Step[], earlier: Step[], position: number, page: PageIndex): Step[] {
  const first = steps.find(isOwnNode);
  if (!first || hasOwnNodes(earlier, position, page) || !hasOwnNodes(steps, position, page)) return steps;
  const own = steps.filter(isOwnNode).map(({ call }) => nameOf(at(call, 'object')));
  const replaces = page.snapshot.objects
    .filter(isNode)
    .map(nameOf)
    .filter((name) => !own.includes(name));
  return steps.map((step) => (step === first ? { ...step, replaces } : step));
}

// Which examples of a page share a cluster. Commands that name each other's objects form a chain, with no directive.

import { groupBy } from '../../base/group.js';
import type { ObjectRef } from '../../model/kube/objects.js';
import { keyOf } from '../../model/kube/objects.js';
import type { Manifest } from '../../model/source/manifest.js';
import { locate } from '../../model/source/manifest.js';
import type { KubectlCommand } from '../../read/reader/commands.js';
import { manifestsOf } from '../../read/reader/example.js';
import { readStepsOf } from '../commands/calls.js';
import type { Entry } from '../journal.js';
import type { PageIndex } from '../page-index.js';
import { exampleAt } from '../page-index.js';
import { referencesOf } from '../references.js';
import type { Order, Stage, Step } from '../trial.js';
import { isEdit, isWrite, keyOfStep, targetOf } from '../trial.js';
import { areApart, capturesUsedBy, isFollowed, isSent, makersBehind } from './makers.js';

export interface Sequence {
  positions: number[];
  order?: Order;
}

interface Chain {
  positions: number[];
  /** For each object that it makes, the position of the definition that its later ones update. */
  origins: Map<string, number>;
}

const LONGEST_CHAIN = 100;
/** Pods and Jobs cannot be changed, so a page that defines one again has its reader start afresh. */
const IMMUTABLE = ['Pod', 'Job'];

/** Every example is in exactly one. They come in the order of their first examples. */
export function sequencesOn(page: PageIndex): Sequence[] {
  const examples = page.stages.map(({ example }) => example);
  const chains = chainsOn(page);
  const applied = new Set(
    examples
      .filter(({ kubectl }) => kubectl)
      .flatMap(manifestsOf)
      .map(documentOf),
  );
  const groups = groupBy([...examples.keys()], (position) => {
    const example = exampleAt(position, page);
    const { walkthrough, expect } = example.directives;
    // A block that a command then applies is applied once, by that command.
    const isOnlyShown =
      !example.kubectl && expect.length === 0 && manifestsOf(example).some((each) => applied.has(documentOf(each)));
    if (walkthrough !== undefined && !isOnlyShown) return `walkthrough ${walkthrough}`;
    return `from ${chains.get(position)?.positions[0] ?? position}`;
  });
  return [...groups].map(([key, positions]) => ({
    positions,
    order: key.startsWith('walkthrough') ? 'walkthrough' : positions.length > 1 ? 'chain' : undefined,
  }));
}

const documentOf = (manifest: Manifest): string => JSON.stringify(locate(manifest, []));

/** By position, for the examples that can be in a chain. */
function chainsOn(page: PageIndex): Map<number, Chain> {
  const chains = new Map<number, Chain>();
  for (const [position, stage] of page.stages.entries()) {
    if (page.isPasted || !canJoin(stage)) continue;
    const { links, origins } = linksOf(position, page, chains);
    let own: Chain = { positions: [position], origins };
    for (const other of new Set(links.sort((a, b) => b - a).flatMap((link) => chains.get(link) ?? []))) {
      if (!fitTogether(own, other, page)) continue;
      const positions = [...own.positions, ...other.positions].sort((a, b) => a - b);
      own = { positions, origins: new Map([...own.origins, ...other.origins]) };
    }
    for (const each of own.positions) chains.set(each, own);
  }
  return chains;
}

/** An example with a directive that says what surrounds it, or what becomes of it, keeps those terms. */
function canJoin({ example, steps, faults }: Stage): boolean {
  const { kubectl, directives, skip } = example;
  const isRead = kubectl?.effect === 'reads';
  if (!kubectl || !isFollowed(example) || faults.length > 0 || skip || directives.walkthrough !== undefined)
    return false;
  return (
    directives.needs.length === 0 && (isRead || (directives.expect.length === 0 && steps.some((each) => !each.skip)))
  );
}

function fitTogether(a: Chain, b: Chain, page: PageIndex): boolean {
  const [ours = [], theirs = []] = [a, b].map(({ positions }) => positions.map((each) => exampleAt(each, page)));
  return (
    ours.length + theirs.length <= LONGEST_CHAIN &&
    [...a.origins].every(([key, origin]) => (b.origins.get(key) ?? origin) === origin) &&
    !ours.some((one) => theirs.some((other) => areApart(one, other)))
  );
}

/** The earlier examples whose objects the one at `position` names, selects, refers to or updates. */
function linksOf(
  position: number,
  page: PageIndex,
  chains: Map<number, Chain>,
): { links: number[] } & Pick<Chain, 'origins'> {
  const { example, steps } = page.stages[position] as Stage;
  const command = example.kubectl as KubectlCommand;
  const links = capturesUsedBy(command, position, page);
  const origins = new Map<string, number>();
  const addHistoryOf = (ref: ObjectRef): void => {
    const entries = page.journal
      .ofKind(ref.kind)
      .filter((each) => each.position < position && keyOfStep(each.step) === keyOf(ref));
    const made = entries.findLastIndex((each) => isWrite(each.step.call) && isSent(each, page));
    links.push(...entries.slice(Math.max(made, 0)).map((each) => each.position));
  };

  for (const step of command.effect === 'reads' ? readStepsOf(command, page.snapshot.discovery) : steps) {
    const { call } = step;
    if (isEdit(call)) {
      const makers = makersBehind({ ...step, call }, command, position, page);
      links.push(...makers.map((each) => each.position));
      for (const each of makers) addHistoryOf(targetOf(each.step.call) as ObjectRef);
    }
    // Nearly every example of a page shares these, and each trial is given them anyway.
    const isShared = ({ kind }: ObjectRef): boolean =>
      ['Namespace', 'CustomResourceDefinition'].includes(kind) && !(isEdit(call) && call.resource.kind === kind);
    for (const reference of referencesOf(step, page.snapshot)) if (!isShared(reference)) addHistoryOf(reference);

    const key = isWrite(call) ? keyOfStep(step) : undefined;
    if (key === undefined) continue;
    const updated = definitionUpdatedBy(step, position, page);
    if (updated) addHistoryOf(targetOf(call) as ObjectRef);
    origins.set(key, (updated && chains.get(updated.position)?.origins.get(key)) ?? position);
  }
  return { links, origins };
}

/** The earlier definition that a reader still has when they send this one. Any other starts a new chain. */
function definitionUpdatedBy({ call }: Step, position: number, page: PageIndex): Entry | undefined {
  const target = targetOf(call) as ObjectRef;
  const state = page.journal.stateOf(target, position, (each) => isSent(each, page));
  if (state.is !== 'made') return undefined;
  const [first, second] = [exampleAt(state.by.position, page), exampleAt(position, page)];
  const isUpdate = call.verb === 'apply' && !IMMUTABLE.includes(target.kind);
  return !second.isAlternative && (isUpdate || first.section === second.section) ? state.by : undefined;
}

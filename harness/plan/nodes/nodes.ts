// Gives a stage the nodes that it names or needs.

import type { Addons } from '../../addons/addons.js';
import { looseWorkloadsOf, podTotalOf } from '../../addons/operator-workloads.js';
import { at, type Fields, fieldsAt, listAt } from '../../base/json.js';
import { nameOf } from '../../model/kube/objects.js';
import { combine, covers, type ResourceList } from '../../model/kube/quantity.js';
import { podCountOf, templateOf } from '../../model/kube/workloads.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Expectation } from '../../read/page/directives.js';
import type { PageIndex } from '../page-index.js';
import { asPrerequisite } from '../prerequisites/prerequisites.js';
import { STUB, stubStep } from '../prerequisites/stubs.js';
import { referencesOf } from '../references.js';
import { isWrite, objectsOf, partsOf, type Stage, type Step, targetOf } from '../trial.js';
import {
  domainLabels,
  HOSTNAME,
  hasPodLabels,
  type LabelRequirements,
  labelsFor,
  meets,
  type NodeNeeds,
  nodeNeedsOf,
} from './needs.js';
import { hasOwnNodes } from './own-nodes.js';
import { describeNode, isNode, neighbourPod, nodeObject, sizeOf } from './stub-nodes.js';

const nodeNameOf = ({ call }: Step): string | undefined =>
  targetOf(call)?.kind === 'Node' ? targetOf(call)?.name : undefined;

/** The labels that the steps give to the node `name`. */
function labelsGiven(name: string, steps: Step[]): Fields {
  const bodies = steps
    .filter((step) => nodeNameOf(step) === name)
    .map(({ call }) => at(call, 'object') ?? at(call, 'patch'));
  const labels = Object.assign({}, ...bodies.map((body) => fieldsAt(body, 'metadata', 'labels')));
  return Object.fromEntries(Object.entries(labels).filter(([, value]) => value !== null));
}

const holds = (wanted: LabelRequirements, labels: Fields): boolean =>
  [...wanted].every(([key, values]) => meets(labels, key, values));

/** The steps that supply nodes for the `steps` of the example at `position`, given the `earlier` ones of its trial. */
export function nodesFor(steps: Step[], earlier: Step[], position: number, page: PageIndex): Step[] {
  const { example } = page.stages[position] as Stage;
  const { expect } = example.directives;
  const subjects = objectsOf(steps.filter(({ role }) => role === 'subject'));
  const planner = new NodePlanner(
    steps,
    earlier,
    position,
    page,
    expectsNoRoom(expect, subjects, page.snapshot.addons) || hasOwnNodes([...earlier, ...steps], position, page),
  );

  const named = steps.flatMap((step) => referencesOf(step, page.snapshot)).filter(({ kind }) => kind === 'Node');
  for (const { name } of named) planner.addNode(name, new Map());
  for (const need of planner.needs) planner.meet(need);
  for (const node of expect.flatMap((each) => each.node?.split(',') ?? []))
    if (page.journal.history({ position }, 'Node').some(({ step }) => nodeNameOf(step) === node))
      planner.addNode(node, new Map());

  return planner.added;
}

/** Whether the page says that some pods of `subjects` do not fit, which a stub node would undo. */
function expectsNoRoom(expectations: Expectation[], subjects: Fields[], addons: Addons): boolean {
  const podsOf = (object: Fields): number => {
    const kind = addons.workloadKindOf(object);
    return kind ? podTotalOf(object, kind) : templateOf(object) ? podCountOf(object) : 0;
  };
  return expectations.some(({ outcome, pods, of }) => {
    const meant = subjects.filter((object) => of === undefined || nameOf(object) === of);
    const asked = meant.reduce((count, object) => count + podsOf(object), 0);
    return meant.length > 0 && (outcome === 'pending' || (pods !== undefined && pods !== asked));
  });
}

/** What says where a step's pods may go. A patch may add a selector, or ask for more. */
function workloadsOf(step: Step): Fields[] {
  const { call, podSets } = step;
  const patched =
    call.verb === 'patch' && at(call.patch, 'spec', 'template') ? [{ ...call.resource, ...fieldsAt(call.patch) }] : [];
  return [...partsOf(step), ...patched, ...(podSets ? objectsOf([step]).flatMap(looseWorkloadsOf) : [])].filter(
    templateOf,
  );
}

class NodePlanner {
  readonly added: Step[] = [];
  /** The installed node, of which each stub node is a copy. */
  private readonly model: Fields;
  readonly needs: NodeNeeds[];
  private readonly world: Fields[];
  /** What all the workloads ask for at once. */
  private readonly demand: ResourceList;

  /** With `onlyNamed`, no node is added but those that the page names. */
  constructor(
    private readonly steps: Step[],
    private readonly earlier: Step[],
    private readonly position: number,
    private readonly page: PageIndex,
    private readonly onlyNamed: boolean,
  ) {
    const { objects, addons } = page.snapshot;
    this.world = [...objects, ...objectsOf(this.allSteps())];
    this.model = objects.find(isNode) ?? {};
    const needsOf = (step: Step): NodeNeeds[][] =>
      workloadsOf(step).map((workload) =>
        nodeNeedsOf(workload, this.world, fieldsAt(this.model, 'metadata', 'labels'), addons),
      );
    const sent = steps.filter(({ mode }) => mode !== 'dry-run').map((step) => ({ step, needs: needsOf(step) }));
    this.needs = sent.flatMap(({ needs }) => needs.flat());
    // Probes of one pod run one after another, so only the largest needs room.
    const demandsOf = (isLoneProbe: boolean): ResourceList[] =>
      sent.flatMap(({ step, needs }) =>
        (step.role === 'probe' && needs.length === 1) === isLoneProbe
          ? needs.map(([first]) => first?.demand ?? {})
          : [],
      );
    this.demand = combine([combine(demandsOf(false)), ...demandsOf(true)], Math.max);
  }

  /** Adds nodes, and the pods that an affinity rule looks for, unless the cluster already meets `need`. */
  meet(need: NodeNeeds): void {
    const labelled = pageNodesFor(need, this.position, this.page);
    const absentLabelled = labelled.filter(({ name }) => !this.hasNode(name));
    const neighbours = this.absentNeighbours(need);
    if (this.countFitting(need) >= need.count && neighbours.length === 0 && absentLabelled.length === 0) return;

    for (const { name, wanted } of labelled) this.addNode(name, wanted, need);
    const [wanted = new Map()] = need.terms;
    const selected: string[] = wanted.get(HOSTNAME)?.slice(0, need.count) ?? [];
    // Two nodes give a scheduler a choice, so that a rule on where pods go is really tried.
    const count = absentLabelled.length > 0 ? need.count - labelled.length : Math.max(need.count, 2);
    const names = selected.length > 0 ? selected : this.newNames(count);
    for (const name of names) this.addNode(name, wanted, need);

    const { discovery, capabilities } = this.page.snapshot;
    for (const name of [...labelled.map((each) => each.name), ...names]) {
      const pods = neighbours.map((neighbour, index) => neighbourPod(neighbour, name, index, capabilities.pauseImage));
      this.added.push(...pods.flatMap((pod) => stubStep(pod, discovery)));
    }
  }

  /** Adds the node `name` as the page has left it so far, with the labels that are `wanted`. */
  addNode(name: string, wanted: LabelRequirements, need?: NodeNeeds): void {
    if (this.hasNode(name)) return;
    const { model, page, position } = this;
    const history = page.journal
      .history({ position }, 'Node')
      .filter(
        ({ step }) =>
          nodeNameOf(step) === name && !step.skip && !this.allSteps().some(({ call }) => call === step.call),
      );
    const declared = history.map(({ step }) => at(step.call, 'object')).findLast(Boolean);
    const labels = {
      ...fieldsAt(model, 'metadata', 'labels'),
      ...(need && domainLabels(need, name)),
      [HOSTNAME]: name,
      ...labelsGiven(
        name,
        history.map(({ step }) => step),
      ),
    };
    const size = this.onlyNamed ? sizeOf(model) : combine([sizeOf(model), this.demand], Math.max);
    const node = nodeObject(
      name,
      labelsFor(wanted, labels),
      { ...size, ...sizeOf(declared) },
      listAt(declared, 'spec', 'taints'),
    );
    this.added.push(
      ...stubStep(node, page.snapshot.discovery, describeNode(node, model)),
      ...history.filter(({ step }) => !isWrite(step.call)).map(asPrerequisite),
    );
  }

  private countFitting({ terms, domains }: NodeNeeds): number {
    return this.nodes().filter((node) => {
      const labels = this.labelsOf(node);
      const hasRoom = this.onlyNamed || covers(sizeOf(node), this.demand);
      return hasRoom && terms.some((wanted) => holds(wanted, labels)) && domains.every((key) => key in labels);
    }).length;
  }

  /** The page's own pod serves as the podAffinity target only if every node has the topologyKey label. */
  private absentNeighbours({ neighbours, domains }: NodeNeeds): NodeNeeds['neighbours'] {
    if (this.onlyNamed) return [];
    const isEveryNodeInDomain = this.nodes().every((node) => domains.every((key) => key in this.labelsOf(node)));
    return neighbours.filter(
      ({ labels }) => !(isEveryNodeInDomain && this.world.some((each) => hasPodLabels(each, labels))),
    );
  }

  private newNames(count: number): string[] {
    const length = this.onlyNamed ? 0 : Math.min(count, LIMITS.podsPerExample);
    const first = this.nodes().length;
    return Array.from({ length }, (_, index) => `${STUB}-${first + index}`);
  }

  private allSteps(): Step[] {
    return [...this.earlier, ...this.added, ...this.steps];
  }

  private nodes(): Fields[] {
    return [...this.page.snapshot.objects, ...objectsOf(this.allSteps())].filter(isNode);
  }

  private hasNode(name: string): boolean {
    return this.nodes().some((node) => nameOf(node) === name);
  }

  private labelsOf(node: Fields): Fields {
    return { ...fieldsAt(node, 'metadata', 'labels'), ...labelsGiven(nameOf(node), this.allSteps()) };
  }
}

/** The nodes that the page has labelled with something that the workload selects. */
function pageNodesFor(
  { terms }: NodeNeeds,
  position: number,
  page: PageIndex,
): { name: string; wanted: LabelRequirements }[] {
  const earlier = page.journal.history({ position }, 'Node').map(({ step }) => step);
  return [...new Set(earlier.flatMap((step) => nodeNameOf(step) ?? []))].flatMap((name) => {
    const given = { ...labelsGiven(name, earlier), [HOSTNAME]: name };
    const wanted = terms.find((term) => {
      const decided = [...term].filter(([key]) => key in given);
      return decided.some(([, values]) => values !== null) && holds(new Map(decided), given);
    });
    return wanted ? [{ name, wanted }] : [];
  });
}

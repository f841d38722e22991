// A project may have hundreds of CRDs, and serving one costs far more than validating it.
import { groupBy } from '../base/group.js';
import { type Fields, fieldsAt, stringAt } from '../base/json.js';
import { objectsOf, type Step } from '../plan/trial.js';
import { wordsIn } from './mentions.js';

/** The CRDs of a project that have passed a dry run, and wait until something names them. */
export class WaitingCrds {
  constructor(private steps: Step[]) {}

  /** Removes and gives those that the JSON names, by kind, plural or short name. With no JSON, all. */
  take(json?: string): Step[] {
    if (this.steps.length === 0) return [];
    const words = json === undefined ? undefined : wordsIn(json);
    const taken = this.steps.filter((step) => !words || namesOf(step).some((name) => words.has(name)));
    this.steps = this.steps.filter((step) => !taken.includes(step));
    return taken;
  }
}

/** Those that share a name with another of their group. A dry run would not show that the server refuses one. */
export function rivalsAmong(steps: Step[]): Set<Step> {
  const claims = steps.flatMap((step) =>
    namesOf(step).map((name) => ({ step, key: `${name}.${stringAt(crdOf(step), 'spec', 'group')}` })),
  );
  const shared = [...groupBy(claims, ({ key }) => key).values()].filter((each) => each.length > 1);
  return new Set(shared.flat().map(({ step }) => step));
}

const crdOf = (step: Step): Fields => objectsOf([step])[0] ?? {};

const namesOf = (step: Step): string[] => namesOfCrd(crdOf(step));

/** What a page may call its kind, in lower case. */
export function namesOfCrd(crd: Fields): string[] {
  const { categories: _, ...names } = fieldsAt(crd, 'spec', 'names');
  return [
    ...new Set(
      Object.values(names)
        .flat()
        .map((name) => String(name).toLowerCase()),
    ),
  ];
}

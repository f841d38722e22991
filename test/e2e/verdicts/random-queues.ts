// Pages of Queues with random names, in a random order. Each family is built around one planted fault, or none.
import { NO_LIMIT, queue } from '../../support/pages.js';

export interface Planted {
  name: string;
  object: object;
  verdict: string;
  /** The queue whose block holds the fault. */
  culprit?: string;
}

const FAULTS = [
  { verdict: 'failed queue-limit-omitted', resources: { memory: undefined } },
  { verdict: 'failed queue-limit-omitted', resources: { cpu: { quota: 4000 } } },
  { verdict: 'failed queue-limit-unit', resources: { memory: { quota: 8, limit: 16 } } },
  { verdict: 'failed queue-parent-missing', parentQueue: 'not-on-the-page' },
];

export function randomQueues(seed: number): Planted[] {
  let state = seed * 7919;
  const below = (bound: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
  const word = (): string => Array.from({ length: 1 + below(12) }, () => below(36).toString(36)).join('');

  const family = (fault?: (typeof FAULTS)[number]): Planted[] => {
    const names = Array.from({ length: 1 + below(3) }, () => [word(), word()].join(below(2) ? '-' : '.'));
    const faulty = fault?.parentQueue ? 0 : below(names.length);
    return names.map((name, depth) => {
      const own = depth === faulty ? fault : undefined;
      const sound = { cpu: { quota: below(4000), limit: 4000 + below(4000) }, memory: NO_LIMIT };
      const spec = {
        displayName: below(2) ? `Team ${word()}` : undefined,
        parentQueue: own?.parentQueue ?? names[depth - 1],
        resources: { ...sound, ...own?.resources },
      };
      const inherited = depth >= faulty ? fault : undefined;
      const verdict = inherited?.verdict ?? 'passed running';
      return { name, object: queue(name, spec), verdict, culprit: inherited && names[faulty] };
    });
  };
  return [...FAULTS, undefined, undefined]
    .flatMap(family)
    .map((planted) => ({ planted, rank: below(1_000_000) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ planted }) => planted);
}

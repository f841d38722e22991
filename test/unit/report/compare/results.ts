import fc from 'fast-check';
import type { Result, Run } from '../../../../harness/model/result/schema.js';

export const SEED = { seed: 20, numRuns: 500 };

export function queue(name: string, limit = 1): string {
  return `apiVersion: scheduling.run.ai/v2\nkind: Queue\nmetadata:\n  name: ${name}\nspec:\n  resources:\n    cpu:\n      quota: 1\n      limit: ${limit}\n`;
}

/** Examples stand ten lines apart, in the order given. */
export function runOf(examples: Partial<Result>[], fields: Partial<Run> = {}): Run {
  return {
    schemaVersion: 1,
    kind: 'run',
    toolVersion: '1.0.0',
    environment: { name: 'local', versions: { kubernetes: '1.34.3' }, simulated: [], absent: [] },
    examples: examples.map((example, index) => ({
      id: `example-${index}`,
      page: 'page.md',
      line: 10 * index + 1,
      heading: 'Heading',
      status: 'passed',
      findings: [],
      ...example,
    })),
    ...fields,
  };
}

/** Few values for each key, so that most of them repeat. */
export function examplesOn(...pages: string[]): fc.Arbitrary<Partial<Result>[]> {
  const example = fc.record(
    {
      page: fc.constantFrom(...pages),
      heading: fc.constantFrom('', 'One', 'Two', 'Three'),
      status: fc.constantFrom('passed', 'failed', 'skipped', 'inconclusive'),
      name: fc.constantFrom('x', 'y', 'z'),
      text: fc.constantFrom('', queue('a'), queue('a', 2), queue('b'), 'kubectl apply -f a.yaml'),
      objects: fc.subarray(['g/Queue//a', 'g/Queue//b']),
      files: fc.subarray(['a.yaml', 'b.yaml']),
    },
    { requiredKeys: ['page', 'heading', 'status'], noNullPrototype: true },
  );
  return fc.array(example, { maxLength: 14 });
}

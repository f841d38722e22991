import fc from 'fast-check';

export const FUZZ = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 150) };

const ODD = [null, [], {}, [null], -1, 1e99, true, '', '../x', '__proto__', 'https://', { sha256: 1 }, [[1]]];

function pathsIn(value: unknown, path: string[] = []): string[][] {
  const children = typeof value === 'object' && value ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

/** The text of `whole` with some values replaced or removed, and perhaps some characters cut out. */
export function damaged(whole: object, toText: (value: unknown) => string): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.constantFrom(...pathsIn(whole)), fc.constantFrom(undefined, ...ODD));
  const cut = fc.option(fc.tuple(fc.double({ min: 0, max: 1, noNaN: true }), fc.nat(40)), { freq: 2 });
  return fc.tuple(fc.array(edit, { minLength: 1, maxLength: 4 }), cut).map(([edits, cut]) => {
    const copy = structuredClone(whole);
    for (const [path, value] of edits) {
      const parent = path.slice(0, -1).reduce((each, key) => each?.[key], copy);
      if (typeof parent === 'object' && parent) parent[path.at(-1)] = structuredClone(value);
    }
    const text = toText(copy);
    const start = Math.floor((cut?.[0] ?? 0) * text.length);
    return text.slice(0, start) + text.slice(start + (cut?.[1] ?? 0));
  });
}

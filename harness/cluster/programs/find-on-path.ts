import { delimiter } from 'node:path';
import which from 'which';

/** The first of `names` that is a program on PATH or in one of `alsoIn`. */
export function findOnPath(names: string[], alsoIn: string[] = []): string | undefined {
  const path = [process.env.PATH, ...alsoIn].filter(Boolean).join(delimiter);
  return names.map((name) => which.sync(name, { path, nothrow: true })).find((found) => found !== null);
}

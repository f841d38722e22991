import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';

/** Something that this machine lacks. Both are whole sentences. */
export interface Lack {
  problem: string;
  remedy: string;
}

/** `variable` is the one that chooses the folder, which need not exist yet. */
export function lackOfRoom(folder: string, neededMb: number, variable: string): Lack | undefined {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const otherwise = `or set ${variable} to another folder.`;
  try {
    accessSync(nearest, constants.W_OK);
  } catch {
    return { problem: `${nearest} cannot be written.`, remedy: `Grant access there, ${otherwise}` };
  }
  const { bavail, bsize } = statfsSync(nearest);
  const freeMb = Math.floor((bavail * bsize) / 2 ** 20);
  if (freeMb >= neededMb) return undefined;
  return {
    problem: `${folder} has ${freeMb} MB free, of the ${neededMb} MB needed.`,
    remedy: `Make room there, ${otherwise}`,
  };
}

// The commands and flags of the pinned kubectl. `npm run generate` writes the table from kubectl's own help.
import { readPackageFile } from '../../../base/package.js';

export interface Flag {
  name: string;
  short?: string;
  takesValue: boolean;
}

/** A command's flags are words such as `f:filename=`. The global flags stand under the empty name. */
const table: Record<'commands' | 'aliases', Record<string, string>> = JSON.parse(
  readPackageFile('environments/kubectl.json'),
);
const commands = new Map(Object.entries(table.commands));
const aliases = new Map(Object.entries(table.aliases));

export const ALL_VERBS = [...commands.keys()].filter(Boolean);

/** The words that may follow `parent`. */
export const verbsBelow = (parent: string): string[] =>
  ALL_VERBS.map((verb) => verb.split(' ')).flatMap((words) =>
    words.slice(0, -1).join(' ') === parent ? words.slice(-1) : [],
  );

/** Such as "create namespace" for `ns` below "create". Undefined if `word` is no command there. */
export function verbBelow(parent: string, word: string): string | undefined {
  const path = `${parent} ${word}`.trimStart();
  return /^[a-z-]+$/.test(word) && commands.has(path) ? path : aliases.get(path);
}

/** The verb's own flags, and then the global ones. */
export function flagsOf(verb: string): Flag[] {
  const words = `${commands.get(verb) ?? ''} ${commands.get('')}`.matchAll(/(?:(\w):)?([\w-]+)(=?)/g);
  return [...words].map(([, short, name = '', sign]) => ({ name, short, takesValue: sign === '=' }));
}

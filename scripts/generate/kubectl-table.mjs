// The commands and flags of the pinned kubectl, read from its own help.
import { execaSync } from 'execa';
import { getTool } from '../../harness/cluster/programs/tools.js';
import { defaultVersions } from '../../harness/cluster/versions.js';

/** Help leaves out what is deprecated, though kubectl still takes it. */
const HIDDEN = ['record', 'cpu-percent='];

/** The text of environments/kubectl.json. */
export async function kubectlTable() {
  const task = { signal: new AbortController().signal, progress() {}, notice: console.error };
  const program = await getTool('kubectl', defaultVersions.local.kubernetes, {}, task);
  const ask = (...args) => execaSync(program, args, { env: { PATH: '' }, extendEnv: false, reject: false, all: true });
  const takesValue = new Map();

  /** Help does not tell a flag that needs a value from one that may have one, such as --dry-run. */
  const flagsIn = (help, path) =>
    [...help.matchAll(/^ {4}(?:-(\w), )?--([\w-]+)=(.*):$/gm)].map(([line, short, name, initial]) => {
      if (!takesValue.has(line))
        takesValue.set(line, !/^(?:true|false)$/.test(initial) && ask(...path, '--help', `--${name}`).failed);
      return `${short ? `${short}:` : ''}${name}${takesValue.get(line) ? '=' : ''}`;
    });

  const commands = { '': ['h:help', ...flagsIn(ask('options').all, ['get'])].join(' ') };
  const aliases = {};
  const visit = (path) => {
    const help = ask(...path, '--help').all;
    if (path.length > 0) {
      const hidden = HIDDEN.filter((name) => !ask(...path, '--help', `--${name.replace('=', '=0')}`).failed);
      commands[path.join(' ')] = [...flagsIn(help, path), ...hidden].join(' ');
    }
    for (const alias of /^Aliases:\n(.*)/m.exec(help)?.[1].split(', ').slice(1) ?? [])
      aliases[[...path.slice(0, -1), alias].join(' ')] = path.join(' ');
    for (const [, list] of help.matchAll(/^\w.* Commands.*:\n((?: {2}\S.*\n)+)/gm))
      for (const [, name] of list.matchAll(/^ {2}(\S+)/gm)) visit([...path, name]);
  };
  visit([]);
  return `${JSON.stringify({ commands, aliases }, null, 2)}\n`;
}

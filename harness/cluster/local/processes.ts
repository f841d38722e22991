import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Process, Processes } from '../cluster.js';
import type { Booted } from './boot.js';
import type { Control } from './control.js';

/** The longest delay that a timer takes. A process that is started here has no deadline. */
const FOR_EVER_MS = 2 ** 31 - 1;

export function processesOf({ folder, programs }: Booted, control: Control): Processes {
  return {
    async start({ name, program, args, env, files = {} }) {
      // An earlier run may have left its own on a warm cluster.
      await control.call('end', name);
      await Promise.all(Object.entries(files).map(([file, text]) => writeFile(join(folder, file), text)));
      const process: Process = {
        log: async () => process.exit?.log ?? control.call('log', name),
        async end() {
          await Promise.all([control.call('end', name), exited]);
          await Promise.all(Object.keys(files).map((file) => rm(join(folder, file), { force: true })));
        },
      };
      const exited = control.call('run', { name, command: programs[program] ?? program, args, env }, FOR_EVER_MS).then(
        (exit) => Object.assign(process, { exit }),
        // The end of the supervisor fails the cluster, which is how it is reported.
        () => {},
      );
      return process;
    },
    setPaused: (name, isPaused) => control.call('pause', { name, isPaused }),
  };
}

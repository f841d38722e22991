import { EnvironmentError, InputError } from '../../../base/errors.js';
import { borrowWarm, hasWarm, startWarm, stopKept, WARM_IDLE_MS } from '../../../cluster/local/kept.js';
import { NO_FIXTURES } from '../../../plan/fixtures.js';
import { count } from '../../../report/text.js';
import { Session } from '../../../run/session.js';
import { addonsOf } from '../../check/own-addons.js';
import { clusterOptionsOf, openProject } from '../../check/project.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { print } from '../terminal.js';

export const up: CommandAction = async (_, flags, task) => {
  const options = clusterOptionsOf(await openProject([], optionsOf(flags), task));
  if (options.env !== 'local') {
    throw new InputError('USAGE', 'only the local environment can be kept warm. On k3s, use `check --watch`.');
  }
  const wasUp = await hasWarm(options);
  let borrowed = wasUp ? await borrowWarm(options, task) : undefined;
  if (borrowed || !wasUp) {
    const session = new Session(
      async () => {
        const cluster = borrowed ?? (await startWarm(options, task));
        borrowed = undefined;
        return cluster;
      },
      await addonsOf(options, task),
      task,
    );
    await session.prepare(NO_FIXTURES).finally(() => session.close());
    if (!(await hasWarm(options))) throw new EnvironmentError('START', 'the cluster failed once started. Try again.');
  }
  const lifetime = `It stops after ${WARM_IDLE_MS / 60_000} idle minutes, or with \`docprobe down\`.`;
  await print(`A warm cluster is up, for check, compare and fix. ${lifetime}\n`, task);
  return 0;
};

export const down: CommandAction = async (_, __, task) => {
  const stopped = await stopKept();
  await print(stopped > 0 ? `Stopped ${count(stopped, 'cluster')}.\n` : 'No cluster was up.\n', task);
  return 0;
};

import { join } from 'node:path';
import { writeWhole } from '../../../base/write-whole.js';
import { LOCK_FILE } from '../../../read/config/defaults.js';
import { entriesIn, lockOrNone, lockText, readLock, type Section } from '../../../read/config/lock.js';
import { count, plain } from '../../../report/text.js';
import { openUnpinned } from '../../check/project.js';
import { lockFor } from '../../lock/lock.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { warn } from '../output.js';
import { print } from '../terminal.js';

export const lock: CommandAction = async (_, flags, task) => {
  const project = await openUnpinned([], optionsOf(flags));
  const old = flags.update ? lockOrNone(project.workspace) : readLock(project.workspace);
  const { lock: next, unpinned } = await lockFor(
    project,
    old,
    flags.update ? 'all' : flags.check ? 'none' : 'new',
    task,
  );
  if (flags.check) {
    const unused = entriesIn(old).filter(({ section, name }) => !next[section][name]);
    const stale = [...unpinned, ...unused.map(({ name }) => `${name} is no longer used`)];
    const verdict = stale.length > 0 ? 'is stale. Run `docprobe lock`.' : 'is up to date.';
    await print(`${[...stale.map(plain), `${LOCK_FILE} ${verdict}`].join('\n')}\n`, task);
    return stale.length > 0 ? 1 : 0;
  }
  writeWhole(join(project.root, LOCK_FILE), lockText(next));
  const absent = entriesIn(next).filter((entry) => entry.absent);
  const whyAbsent = absent.map(({ section, name }) =>
    section === 'catalog'
      ? `The catalogue has no usable CRD for ${name}.`
      : `There is ${section === 'crds' ? 'no CRD' : 'nothing'} at ${name}.`,
  );
  const isOld = !flags.update && absent.some(({ section, name }) => old[section][name]);
  const advice = isOld ? ['To look again for what was absent, run `docprobe lock --update`.'] : [];
  warn([...unpinned.map((why) => `${why}.`), ...whyAbsent, ...advice], task);
  const pins = (section: Section): number => Object.values(next[section]).filter((pin) => !pin.absent).length;
  const parts = [
    count(pins('manifests'), 'manifest'),
    count(pins('charts'), 'chart'),
    count(pins('kustomizations'), 'kustomization'),
    `${count(pins('crds'), 'source')} of CRDs`,
  ];
  await print(`${LOCK_FILE} pins ${parts.join(', ')} and ${count(pins('catalog'), 'CRD')} of the catalogue.\n`, task);
  return 0;
};

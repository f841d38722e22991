// What some text may need of a cluster. A needless match costs only time, so these err on that side.
import type { Scheduler } from '../addons/addon.js';
import type { Addons } from '../addons/addons.js';

/** The schedulers that the text names, or whose add-on has an API group that it names. */
export function schedulersIn(text: string, addons: Addons): Scheduler[] {
  return addons.all.flatMap(({ scheduler, kinds }) => {
    const groups = kinds.map((kind) => kind.replace(/\/.*/, ''));
    return scheduler && [scheduler.name, ...groups].some((word) => text.includes(word)) ? [scheduler] : [];
  });
}

/** The words of some JSON, in lower case, as kubectl takes the name of a kind. */
export function wordsIn(json: string): Set<string> {
  return new Set(
    json
      .replace(/\\./g, ' ')
      .toLowerCase()
      .match(/[a-z\d-]+/g),
  );
}

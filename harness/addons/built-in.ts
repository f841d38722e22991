import { addonSpec, addonVersion, builtIn } from '../cluster/addon-spec.js';
import type { Versions } from '../cluster/versions.js';
import type { Addon } from './addon.js';
import { Addons } from './addons.js';
import { kai } from './kai/kai.js';
import { kueue } from './kueue/kueue.js';
import { ADDON_NAMES } from './names.js';

/** The add-ons that have code as well as data. */
const CODE: Record<string, (version: string) => Omit<Addon, 'name' | 'kinds'>> = { kai, kueue: () => kueue };

/** `own` are the user's own. They come last, since a queueing system may hold their workloads back. */
export function builtInAddons(names: string[], own: Addon[] = [], versions: Versions = {}): Addons {
  const addons = names.map((name): Addon => {
    const { kinds, workloads, local } = addonSpec(builtIn(name));
    return {
      name,
      kinds,
      workloads,
      absences: local.absentFor,
      ...CODE[name]?.(addonVersion(builtIn(name), { versions })),
    };
  });
  const offers = new Map(ADDON_NAMES.flatMap((name) => addonSpec(builtIn(name)).kinds.map((kind) => [kind, name])));
  return new Addons([...addons, ...own], (kind) => offers.get(kind));
}

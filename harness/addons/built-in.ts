import { addonSpec } from '../cluster/addon-spec.js';
import type { Addon } from './addon.js';
import { Addons } from './addons.js';
import { kai } from './kai/kai.js';
import { ADDON_NAMES } from './names.js';

/** The add-ons that have code as well as data. */
const CODE: Record<string, Omit<Addon, 'name' | 'kinds'>> = { kai };

export function builtInAddons(names: string[]): Addons {
  const addons = names.map((name): Addon => {
    const { kinds, workloads } = addonSpec(name);
    return { name, kinds, workloads, ...CODE[name] };
  });
  return new Addons(addons, (kind) => ADDON_NAMES.find((name) => addonSpec(name).kinds.includes(kind)));
}

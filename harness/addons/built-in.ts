import { addonSpec } from '../cluster/addon-spec.js';
import type { Addon } from './addon.js';
import { Addons } from './addons.js';
import { kai } from './kai/kai.js';

/** The add-ons that have code as well as data. */
const CODE: Record<string, Omit<Addon, 'name' | 'kinds'>> = { kai };

export function builtInAddons(names: string[]): Addons {
  return new Addons(names.map((name) => ({ name, kinds: addonSpec(name).kinds, ...CODE[name] })));
}

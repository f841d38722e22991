import { EnvironmentError } from '../../base/errors.js';
import type { SOURCE_NAMES } from '../names.js';
import type { Bundle, Source } from './bundles.js';
import { canBuild, packages } from './packages.js';
import { releases } from './releases/releases.js';

const SOURCES = { packages, releases };

/** The sources that may be used, best first. A build takes minutes, so it comes first only where it is sure to work. */
export async function sourcesOf(choice: (typeof SOURCE_NAMES)[number]): Promise<Source[]> {
  if (choice !== 'auto') return [SOURCES[choice]];
  const buildsFirst = !process.env.DOCPROBE_PREFER_RELEASES && (await canBuild());
  return buildsFirst ? [packages, releases] : [releases, packages];
}

/** Those of the sources that may have the bundle. Throws, with the reason of each, if none does. */
export function sourcesWith(bundle: Bundle, sources: Source[]): Source[] {
  const refusals: EnvironmentError[] = [];
  const usable = (bundle.onlyFrom ? [SOURCES[bundle.onlyFrom]] : sources).filter((source) => {
    try {
      source.check(bundle);
      return true;
    } catch (error) {
      if (!(error instanceof EnvironmentError)) throw error;
      refusals.push(error);
      return false;
    }
  });
  if (usable.length === 0) throw together(refusals);
  return usable;
}

export function together(errors: EnvironmentError[]): EnvironmentError {
  const message = errors.map((error) => error.message).join('\nAnd from the other source: ');
  return new EnvironmentError(errors[0]?.code ?? 'INSTALL', message, { cause: errors[0] });
}

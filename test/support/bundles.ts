import { packagePath } from '../../harness/base/package.js';
import { addonSpec, builtIn } from '../../harness/cluster/addon-spec.js';
import { type Bundle, coreBundle } from '../../harness/cluster/programs/bundles.js';

export const KAI_VERSION = addonSpec(builtIn('kai')).version;

/** A bundle of KAI's, or a core one. */
export function bundle(name: string, version: string): Bundle {
  const ofKai = addonSpec(builtIn('kai'), { version }).bundles.find((each) => each.name === name);
  return ofKai ? { ...ofKai, version } : coreBundle(name as 'etcd', version);
}

export const bundles = (versions: Record<string, string>): Bundle[] =>
  Object.entries(versions).map(([name, version]) => bundle(name, version));

export const filesOf = (name: string): string[] => bundle(name, KAI_VERSION).files.map((file) => file.name);

/** The add-on file of the how-to. */
export const JOBSET_FILE = packagePath('docs/how-to/jobset.yaml');

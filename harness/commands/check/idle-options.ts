// An option that would have no effect is refused, since the report would seem to rest on it.

import { InputError } from '../../base/errors.js';
import { builtIn, definitionsOf, filesOfAddon } from '../../cluster/addon-spec.js';
import type { ClusterOptions } from '../../cluster/cluster.js';
import { CORE_PROGRAMS, coreBundle } from '../../cluster/programs/bundles.js';
import { findGiven } from '../../cluster/programs/programs.js';
import { defaultVersions, isSameVersion } from '../../cluster/versions.js';

const refuse = (problem: string): never => {
  throw new InputError('USAGE', problem);
};

/** `given` are the flags, and `cluster` is what they come to with the config. */
export function requireEffect(given: Partial<ClusterOptions>, cluster: ClusterOptions): void {
  const running = [...cluster.addons, ...Object.keys(defaultVersions[cluster.env])];
  for (const name of Object.keys({ ...given.versions, ...given.charts }).filter((each) => !running.includes(each))) {
    const remedy =
      name in defaultVersions.k3s
        ? 'Add --env k3s'
        : name in defaultVersions.local
          ? 'Use --k3s-version'
          : `Add --addon ${name}`;
    refuse(`a flag chooses the version or the chart of ${name}, which does not run here. ${remedy}, or drop the flag.`);
  }
  if (cluster.env === 'local' && (given.runImages || Object.keys(given.charts ?? {}).length > 0)) {
    const flag = given.runImages ? '--run-images' : 'a chart flag';
    refuse(`${flag} has no effect on the local environment, which starts no container. Add --env k3s, or drop it.`);
  }
  const { binDir } = cluster;
  if (binDir === undefined) return;
  const names =
    cluster.env === 'k3s' ? ['helm', 'kubectl'] : [...CORE_PROGRAMS, ...definitionsOf(cluster).flatMap(filesOfAddon)];
  if (!names.some((name) => findGiven({ name }, { binDir })))
    refuse(`--bin-dir ${binDir} holds nothing that this run would use. It may hold ${[...new Set(names)].join(', ')}.`);
}

/** Refuses a comparison of two versions of `addon` whose sides would run the same programs. */
export function requireDifference(addon: string, [old, next]: [string, string], cluster: ClusterOptions): void {
  if (isSameVersion(old, next)) refuse(`both versions are ${old}. Give two that differ.`);
  const isCore = addon in defaultVersions[cluster.env];
  if (!isCore && !cluster.addons.includes(addon)) refuse(`the config turns ${addon} off. Add --addon ${addon}.`);
  const programs = isCore ? coreBundle('kubernetes', old).files.map(({ name }) => name) : filesOfAddon(builtIn(addon));
  const given = programs.find((name) => cluster.env === 'local' && findGiven({ name }, cluster));
  if (given) refuse(`--bin-dir holds ${given}, so both sides would run it. Drop --bin-dir, or compare two saved runs.`);
  if (cluster.env === 'k3s' && cluster.charts?.[addon])
    refuse(`a chart is given for ${addon}, so both sides would install it. Drop it, or compare two saved runs.`);
}

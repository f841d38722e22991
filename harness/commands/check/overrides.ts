import { buildsOf } from '../../cluster/local/programs.js';
import { LOCK_FILE } from '../../read/config/defaults.js';
import { locationOf } from '../../read/workspace/location.js';
import { clusterOptionsOf, type Project } from './project.js';

/** All that the flags and the config put in place of the defaults, and that could change a verdict. */
export function overridesOf(project: Project, replacedCrds: string[]): string[] {
  const { root, config, configFile, crds, setup } = project;
  const options = clusterOptionsOf(project);
  const { binDir, runImages } = options;
  const builds = options.env === 'local' ? buildsOf(options) : [];
  const names = (all: { path: string }[]): string => all.map(({ path }) => path).join(', ');
  const replacing = replacedCrds.length > 0 ? `, replacing ${replacedCrds.join(', ')}` : '';
  const nodes = (config.nodes ?? []).map(({ name, count, resources = {} }) => {
    const sizes = Object.entries(resources).map(([resource, amount]) => `${amount} ${resource}`);
    return `${count === undefined ? '' : `${count} × `}${name}${sizes.length > 0 ? ` (${sizes.join(', ')})` : ''}`;
  });
  const rules = Object.entries(config.rules ?? {}).map(([rule, severity]) => `${rule}: ${severity}`);
  return [
    crds.length > 0 && `CRDs from ${names(crds)}${replacing}`,
    project.pinned !== undefined && `the pins of ${LOCK_FILE}`,
    binDir !== undefined &&
      `programs from --bin-dir${locationOf(root, binDir).outside ? '' : ` ${locationOf(root, binDir).path}`}`,
    builds.length > 0 && `builds ${builds.join(', ')}`,
    nodes.length > 0 && `nodes ${nodes.join(', ')}`,
    setup.length > 0 && `set-up from ${names(setup)}`,
    rules.length > 0 && `rules ${rules.join(', ')}`,
    configFile.outside !== undefined && `the config ${configFile.path}, from outside the root`,
    runImages === true && '--run-images',
  ].filter((line) => line !== false);
}

// helm demands every dependency of a chart, even one that is turned off, and a checkout has none of the remote ones.
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { at, listAt, stringAt } from '../../base/json.js';

/** The dependencies in a Chart.yaml that none of `paths`, within the chart, holds. */
export function absentDependencies(metadata: unknown, paths: string[]): unknown[] {
  const present = paths.map((path) => /^charts\/(.+?)(?:\/|-v?\d[^/]*\.tgz$)/.exec(path)?.[1]);
  return listAt(metadata, 'dependencies').filter((each) => {
    const name = stringAt(each, 'name') ?? '';
    return /^\w[\w.-]*$/.test(name) && !present.includes(name);
  });
}

/** The files of an empty chart for a dependency that can be turned off. It refuses to render if it is on. */
export function standInFor(dependency: unknown): [path: string, text: string][] {
  if (!at(dependency, 'condition') && !at(dependency, 'tags')) return [];
  const [name, range] = [stringAt(dependency, 'name'), validRange(String(at(dependency, 'version'))) ?? '*'];
  return [
    [`charts/${name}/Chart.yaml`, JSON.stringify({ apiVersion: 'v2', name, version: minVersion(range)?.version })],
    [`charts/${name}/templates/absent.yaml`, `{{ fail "${name} is on, and missing in charts/ directory" }}`],
  ];
}

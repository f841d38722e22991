// What a report says of its cluster that this one does not follow. A stranger's text chooses no program to build.
import type { Run } from '../../model/result/schema.js';

const SPEAKS_OF_NODES =
  /\b(?:\d+|a single|one|only|two|three|four|five|six|eight)[- ](?:\w+ ){0,2}(?:nodes?|workers?)\b(?!\(s\)| (?:are|is) available)/i;

/** `caveats` go in the headline, and so hold none of the report's words. */
export function unusedSettings(
  text: string,
  { versions }: Run['environment'],
  hasNodes: boolean,
): { caveats: string[]; warnings: string[] } {
  const others = Object.entries(versions).flatMap(([title, running]) => {
    const [word] = title.split(/\W/);
    // A form puts the version on a line below its label.
    const named = new RegExp(String.raw`\b${word}\b[^\d\n/]{0,30}?(?:version\W{0,12})?\bv?(\d+\.\d+\.\d+)`, 'i').exec(
      text,
    )?.[1];
    return named && !running.includes(named) ? [{ named: `${title} v${named}`, running }] : [];
  });
  const values = [...text.matchAll(/--set(?:-string)?[ =]["']?([\w.[\]-]{1,100})=/g)].map(([, key]) => key);
  const lacksNodes = !hasNodes && SPEAKS_OF_NODES.test(text);
  const remedy = 'To choose a version, use --addon NAME@VERSION, --kubernetes-version, or `versions` in docprobe.yaml.';
  return {
    caveats: [
      ...(others.length > 0 ? [`Not on the report's ${others.map(({ named }) => named).join(' or ')}.`] : []),
      ...(lacksNodes ? ["Not on the report's nodes."] : []),
    ],
    warnings: [
      ...others.map(
        ({ named, running }) => `The report names ${named}, which was not used: this is ${running}. ${remedy}`,
      ),
      ...(lacksNodes
        ? ['The report speaks of nodes that it does not show. Add what `kubectl describe nodes` prints.']
        : []),
      ...(values.length > 0 ? [`The report's Helm values were not used: ${[...new Set(values)].join(', ')}.`] : []),
    ],
  };
}

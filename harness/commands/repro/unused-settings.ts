import type { Run } from '../../model/result/schema.js';

/** What a report says of its install that this cluster does not follow. A stranger's text chooses no program to build. */
export function unusedSettings(text: string, { versions }: Run['environment']): string[] {
  const otherVersions = Object.entries(versions).flatMap(([title, running]) => {
    const [word] = title.split(/\W/);
    const named = new RegExp(String.raw`\b${word}\b[^\d\n/]{0,30}?\bv?(\d+\.\d+\.\d+)`, 'i').exec(text)?.[1];
    if (!named || running.includes(named)) return [];
    const remedy = 'To choose a version, use --addon NAME@VERSION, or `versions` in docprobe.yaml.';
    return [`The report names ${title} v${named}, which was not used: this is ${running}. ${remedy}`];
  });
  const values = [...text.matchAll(/--set(?:-string)?[ =]["']?([\w.[\]-]{1,100})=/g)].map(([, key]) => key);
  const helm = values.length > 0 ? [`The report's Helm values were not used: ${[...new Set(values)].join(', ')}.`] : [];
  return [...otherVersions, ...helm];
}

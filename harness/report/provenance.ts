// Where and on what a report was measured.
import type { Comparison, Report, Run } from '../model/result/schema.js';
import type { Fact } from './verdict.js';

function versionsOf({ environment }: Run): string[] {
  return Object.entries(environment.versions).map(([program, version]) => `${program} ${version}`);
}

function factsOf(run: Run): Fact[] {
  const { environment, revision } = run;
  const commit = revision && revision.commit + (revision.dirty ? ' (with uncommitted changes)' : '');
  return [
    ['Environment', [environment.name]],
    ['Versions', [...versionsOf(run), `docprobe ${run.toolVersion}`]],
    ['Simulated', environment.simulated],
    ['Absent', environment.absent],
    ['Overrides', run.overrides ?? []],
    ['Commit', commit ? [commit] : []],
    ['Shard', run.shard ? [`${run.shard.index} of ${run.shard.total}`] : []],
  ];
}

/** A side with nothing to try has no environment to compare, and borrows the other's. */
function sidesOf({ before, after }: Comparison): [Run, Run] {
  const filled = (run: Run, other: Run): Run =>
    run.environment.name === 'none' ? { ...run, environment: other.environment, overrides: other.overrides } : run;
  return [filled(before, after), filled(after, before)];
}

/** A fact is given once where a comparison's sides agree, and for each side where they do not. */
export function provenanceOf(report: Report): Fact[] {
  const [before, after] = report.kind === 'run' ? [report, report] : sidesOf(report);
  const earlier = new Map(factsOf(before));
  return factsOf(after)
    .flatMap(([label, values]): Fact[] => {
      const old = earlier.get(label) ?? [];
      if (JSON.stringify(old.toSorted()) === JSON.stringify(values.toSorted())) return [[label, values]];
      return [
        [`${label} before`, old],
        [`${label} after`, values],
      ];
    })
    .filter(([, values]) => values.length > 0);
}

/** The table's column heads, which name whatever sets the two environments apart. */
export function columnsOf(report: Report): string[] {
  if (report.kind === 'run') return ['Example', 'Result'];
  const [before, after] = sidesOf(report);
  const head = (word: string, run: Run, other: Run): string => {
    const shared = new Set([other.environment.name, ...versionsOf(other)]);
    const own = [run.environment.name, ...versionsOf(run)].filter((trait) => !shared.has(trait));
    return own.length > 0 ? `${word} (${own.join(', ')})` : word;
  };
  return ['Example', head('Before', before, after), head('After', after, before), 'Change'];
}

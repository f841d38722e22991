// Which faults count against an example. One whose failure does not count has not passed, so it is skipped.

import type { Fault, Skip } from '../model/result/fault.js';
import type { RuleId } from '../model/result/rules.js';
import type { Role } from '../model/source/manifest.js';
import { placeOfOffset } from '../model/source/snippet.js';
import type { Stage } from '../plan/trial.js';
import { manifestsOf } from '../read/reader/example.js';
import { isError, type Verdict } from './verdict.js';

export interface Policy {
  /** How the config rates each rule. */
  severities: Partial<Record<string, 'error' | 'warning' | 'off'>>;
  /** A design proposal shows what is not built yet, which is its purpose. */
  isProposal: boolean;
  /** Whether the repository's own source has this field in a config file. */
  declares(field: string): boolean;
}

/** The faults that the page's text or the API server's schema shows, with no other program involved. */
const SCHEMA_RULES: RuleId[] = ['unknown-field', 'wrong-type', 'invalid-field', 'kind-not-served', 'apply-needs-name'];

export function underPolicy(verdict: Verdict, stage: Stage, { severities, isProposal, declares }: Policy): Verdict {
  const isUnreleased = ({ unknownField }: Fault): boolean =>
    unknownField !== undefined && stage.steps.some(({ config }) => config) && declares(unknownField);
  const believed = withSeverities(
    stage.schemaOnly ? bySchemaOnly(verdict, stage, stage.schemaOnly) : verdict,
    (fault) => (isUnreleased(fault) ? 'warning' : undefined),
    ({ unknownField }) => ({
      code: 'newer-crd',
      message: `the repository's Go types have \`${unknownField}\`, and the running program does not`,
    }),
  );
  const rated = withSeverities(
    believed,
    ({ rule }) => severities[rule],
    ({ rule }) => ({
      code: 'waived',
      message: `the config does not count ${rule} as an error`,
    }),
  );
  if (!isProposal) {
    return withSeverities(
      rated,
      (fault) => (excuseFor(fault, stage) ? 'warning' : undefined),
      (fault) => excuseFor(fault, stage),
    );
  }
  return withSeverities(
    rated,
    () => 'warning',
    ({ message }) => ({
      code: 'proposal',
      message: `the page is a proposal, and ${message}`,
    }),
  );
}

const EXCUSES: Partial<Record<Role, Skip>> = {
  'counter-example': { code: 'counter-example', message: 'the page shows it as wrong, or it may be an older form' },
  result: { code: 'output', message: 'the page shows it as what something else makes' },
};

/** With an `expect` directive, the page says exactly what is to go wrong, and is held to that. */
function excuseFor({ place }: Fault, { example }: Stage): Skip | undefined {
  if (example.directives.expect.length > 0) return undefined;
  const holder = manifestsOf(example).find(({ snippet, node }) => {
    if (snippet.file !== place.file || !node?.range) return false;
    const [first = 0, last = 0] = [node.range[0], node.range[1] - 1].map(
      (offset) => placeOfOffset(snippet, offset).line,
    );
    return first <= place.line && place.line <= last;
  });
  return holder?.role && EXCUSES[holder.role];
}

function bySchemaOnly(verdict: Verdict, { faults: plain, steps }: Stage, skip: Skip): Verdict {
  const isProved = (fault: Fault): boolean => SCHEMA_RULES.includes(fault.rule) || plain.includes(fault);
  if (skip.code === 'newer-crd')
    return withSeverities(
      verdict,
      (fault) => (isProved(fault) ? undefined : 'warning'),
      () => skip,
    );
  const faults = verdict.faults.filter(isProved);
  return faults.length > 0 || steps.length === 0 ? { ...verdict, faults } : { faults, skip };
}

/** `skipFor` gives the reason for an example that is left with no error, from the first that it had. */
function withSeverities(
  verdict: Verdict,
  severityOf: (fault: Fault) => 'error' | 'warning' | 'off' | undefined,
  skipFor: (waived: Fault) => Skip | undefined,
): Verdict {
  const faults = verdict.faults.flatMap((fault): Fault[] => {
    const severity = severityOf(fault) ?? fault.severity ?? 'error';
    return severity === 'off' ? [] : [{ ...fault, severity: severity === 'warning' ? severity : undefined }];
  });
  const waived = faults.some(isError) ? undefined : verdict.faults.find(isError);
  return { ...verdict, faults, skip: waived ? skipFor(waived) : verdict.skip };
}

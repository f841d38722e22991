// What excuses a fault. An example whose failure does not count has not passed either, so it is skipped.
// What is no example at all, such as output, never gets here: read/reader/role.ts decides that.

import type { Fields } from '../base/json.js';
import type { APIResource } from '../model/kube/objects.js';
import type { Fault, Skip } from '../model/result/fault.js';
import type { RuleId } from '../model/result/rules.js';
import { placeOfOffset } from '../model/source/snippet.js';
import { isWrite, type Stage } from '../plan/trial.js';
import { manifestsOf } from '../read/reader/example.js';
import { withNewerCrd } from './ahead.js';
import { isAboutPlaceholder, isAboutWhatIsLeftOut, isAllowedOmission, type Refusal } from './gaps.js';
import { restsOnGuess } from './guessed.js';
import { isError, type Verdict } from './verdict.js';

export interface Policy {
  /** How the config rates each rule. */
  severities: Partial<Record<string, 'error' | 'warning' | 'off'>>;
  /** A design proposal shows what is not built yet, which is its purpose. */
  isProposal: boolean;
  /** The kinds whose CRDs may be of another version than the reader's. */
  guessed?: APIResource[];
  repository: {
    /** Whether its Go types have this field in a config file. */
    declares(field: string): boolean;
    /** Whether it has a mutating webhook for the resource. */
    mutates(resource: APIResource): boolean;
    /** The file of its own CRD for the object's kind, if that has the object's version and all of its fields. */
    crdThatKnows(object: Fields): string | undefined;
  };
}

/** `evidence` says what a waiver rests on. The config counts as a directive, and a program's own word as a command. */
type Waiver = { evidence: 'directive' | 'command' | 'syntax' | 'words' } & (
  | /** The fault stays as a warning, for this reason. */ {
      warns(fault: Fault, stage: Stage, policy: Policy): Skip | undefined;
    }
  | /** The error is about what docprobe sent in place of a gap, so it is no fault at all. */ {
      drops(refusal: Refusal): boolean;
    }
);

const because = (holds: unknown, code: Skip['code'], message: string): Skip | undefined =>
  holds ? { code, message } : undefined;

/** The strongest evidence comes first, and the first that applies gives the reason. */
export const WAIVERS: Waiver[] = [
  {
    evidence: 'directive',
    warns: ({ rule }, _, { severities }) =>
      because(
        severities[rule] && severities[rule] !== 'error',
        'waived',
        `the config does not count ${rule} as an error`,
      ),
  },
  {
    evidence: 'directive',
    warns: ({ message }, _, { isProposal }) =>
      because(isProposal, 'proposal', `the page is a proposal, and ${message}`),
  },
  {
    evidence: 'command',
    warns: (fault, stage) =>
      stage.schemaOnly?.code === 'newer-crd' && !isOfSchema(fault, stage) ? stage.schemaOnly : undefined,
  },
  {
    evidence: 'command',
    warns: ({ field }, { steps }, { repository }) =>
      because(
        field?.type === 'unknown' && steps.some(({ config }) => config) && repository.declares(field.key),
        'newer-crd',
        `the repository's Go types have \`${field?.key}\`, and the running program does not`,
      ),
  },
  {
    evidence: 'command',
    warns: ({ field }, { steps }, { repository }) =>
      because(
        field?.type === 'required' &&
          steps.some(({ call, isUnoperated }) => isUnoperated && isWrite(call) && repository.mutates(call.resource)),
        'not-in-environment',
        `the project's webhook may fill in \`${field?.key}\`, and does not run here`,
      ),
  },
  {
    evidence: 'command',
    warns: (fault, stage, { guessed = [] }) =>
      because(
        restsOnGuess(fault, stage, guessed),
        'catalog-crd',
        "its CRD is the catalogue's, or one of several that the pages install, and may be of another version",
      ),
  },
  { evidence: 'syntax', drops: isAboutPlaceholder },
  { evidence: 'syntax', drops: isAboutWhatIsLeftOut },
  { evidence: 'words', drops: isAllowedOmission },
  { evidence: 'words', warns: shownOtherwise },
];

export const isAboutGap = (refusal: Refusal): boolean =>
  WAIVERS.some((waiver) => 'drops' in waiver && waiver.drops(refusal));

export function underPolicy(seen: Verdict, stage: Stage, policy: Policy): Verdict {
  const verdict = stage.schemaOnly?.code === 'crd-conflict' ? bySchemaOnly(seen, stage) : seen;
  const reasons: Skip[] = [];
  const faults = verdict.faults.flatMap((written): Fault[] => {
    const rated = policy.severities[written.rule];
    const fault = withNewerCrd(
      rated === 'error' ? { ...written, severity: undefined } : written,
      stage,
      policy.repository.crdThatKnows,
    );
    const reason = isError(fault)
      ? WAIVERS.map((waiver) => 'warns' in waiver && waiver.warns(fault, stage, policy)).find(Boolean)
      : undefined;
    if (reason) reasons.push(reason);
    const isByWords = reason && ['counter-example', 'output'].includes(reason.code);
    const message = isByWords ? `${fault.message} (excused, since ${reason.message})` : fault.message;
    // What a server prints depends on the CRD's version, which the catalogue only guesses.
    const isUnfounded = fault.rule === 'output-differs' && restsOnGuess(fault, stage, policy.guessed ?? []);
    return rated === 'off' || isUnfounded ? [] : [reason ? { ...fault, message, severity: 'warning' } : fault];
  });
  return { ...verdict, faults, skip: (faults.some(isError) ? undefined : reasons[0]) ?? verdict.skip };
}

/** The faults that the page's text or the API server's schema shows, with no other program involved. */
const SCHEMA_RULES: RuleId[] = ['unknown-field', 'wrong-type', 'invalid-field', 'kind-not-served', 'apply-needs-name'];

const isOfSchema = (fault: Fault, { faults }: Stage): boolean =>
  SCHEMA_RULES.includes(fault.rule) || faults.includes(fault);

function bySchemaOnly(verdict: Verdict, stage: Stage): Verdict {
  const faults = verdict.faults.filter((fault) => isOfSchema(fault, stage));
  return faults.length > 0 || stage.steps.length === 0 ? { ...verdict, faults } : { faults, skip: stage.schemaOnly };
}

/** With an `expect` directive, the page says exactly what is to go wrong, and is held to that. */
function shownOtherwise({ place }: Fault, { example }: Stage): Skip | undefined {
  if (example.directives.expect.length > 0) return undefined;
  const holder = manifestsOf(example).find(({ snippet, node }) => {
    const [start = 0, end = 0] = snippet.file === place.file ? (node?.range ?? []) : [];
    return (
      end > 0 && placeOfOffset(snippet, start).line <= place.line && place.line <= placeOfOffset(snippet, end - 1).line
    );
  });
  const sentence = holder?.excuse ?? example.excuse;
  return because(sentence, holder?.role === 'result' ? 'output' : 'counter-example', `the page says "${sentence}"`);
}

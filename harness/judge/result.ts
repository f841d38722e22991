// From verdicts to the saved form.
import { createHash } from 'node:crypto';
import type { Addons } from '../addons/addons.js';
import { keyOf } from '../model/kube/objects.js';
import { type Fault, orInternalError } from '../model/result/fault.js';
import type { Finding, Probe, Result } from '../model/result/schema.js';
import { type Stage, type Step, type Trial, targetOf } from '../plan/trial.js';
import { type Example, type Page, shownOn } from '../read/reader/example.js';
import { isUrl } from '../read/reader/files.js';
import { doneOf, type Observation, type Observed, observedAt, type StageObservation } from '../run/observation.js';
import { holdsAsShown } from './as-shown.js';
import { describeExpectation } from './expectations.js';
import { judgeStage } from './judge.js';
import { isError, skipped, type Verdict } from './verdict.js';
import { type Policy, underPolicy } from './waivers.js';

/** A result, with the faults behind its findings. */
export interface Judged {
  result: Result;
  faults: Fault[];
  /** Set when docprobe's own code failed on the example. */
  stack?: string;
}

const EXCERPT_LINES = 2;
const EXCERPT_WIDTH = 200;
const TEXT_CHARACTERS = 20_000;

/** The reasons that say nothing about the page. */
const INCONCLUSIVE = ['cluster-failed', 'crd-conflict', 'interrupted', 'page-unreadable', 'unreadable'];

export function judgeTrial(
  trial: Trial,
  observation: Observation,
  page: Page,
  addons: Addons,
  policy: Policy,
): Judged[] {
  return trial.stages.flatMap((stage, index) => {
    const verdict = orInternalError(
      () => verdictOn(trial, index, observation, page, addons),
      (skip): Verdict => ({ faults: [], skip }),
    );
    const judged = underPolicy(verdict, stage, policy);
    const asFarAsShown = holdsAsShown(judged, stage, observation.stages[index]) || undefined;
    const { faults: found, outcome, skip }: Verdict = asFarAsShown ? { faults: [], outcome: 'accepted' } : judged;
    const faults = found.map((fault) => onThePage(fault, stage.example));
    const hasFailed = faults.some(isError);
    const reason = hasFailed || !skip ? undefined : { ...skip, stack: undefined };
    const withoutFault = reason && (INCONCLUSIVE.includes(reason.code) ? 'inconclusive' : 'skipped');
    const result: Result = {
      ...placeOf(stage.example),
      status: hasFailed ? 'failed' : (withoutFault ?? 'passed'),
      outcome,
      asFarAsShown,
      outputCompared: judged.isOutputCompared,
      reason,
      findings: faults.map((fault) => findingOf(fault, page)),
      ...detailsOf(stage, index, observation),
      proposal: policy.isProposal || undefined,
    };
    if (stage.isQuiet && faults.length === 0 && result.status !== 'inconclusive') return [];
    // As it would be read back from JSON, with no undefined fields.
    return { result: JSON.parse(JSON.stringify(result)), faults, stack: skip?.stack };
  });
}

function verdictOn(
  { stages }: Trial,
  index: number,
  { stages: seen, broken }: Observation,
  page: Page,
  addons: Addons,
): Verdict {
  const { steps, example } = stages[index] as Stage;
  if (!broken || steps.length === 0 || index < seen.length) {
    return judgeStage(stages, index, seen[index] ?? { steps: [], objects: [] }, {
      shown: shownOn(page),
      addons,
      isPasted: page.isPasted,
    });
  }
  if (broken.by === 'user') return skipped('interrupted', broken.message);
  if (broken.by !== 'crash') {
    const clusterDown = broken.by === 'cluster' || undefined;
    return { faults: [], skip: { code: 'cluster-failed', message: broken.message, clusterDown } };
  }
  // The stage that was under way is the first with no observation. Those after it were never sent.
  const culprit = stages.find((stage, position) => position >= seen.length && stage.steps.length > 0)?.example;
  if (culprit && culprit !== example) {
    const message = `it comes after line ${culprit.place.line}, which brings the scheduler down`;
    return { faults: [], skip: { code: 'prerequisite', message, needs: culprit.id } };
  }
  const message = 'the example brought the scheduler down, on two clusters';
  return { faults: [{ rule: 'scheduler-crash', message, quote: broken.message, place: example.place }] };
}

/** A fault of a pinned file is shown at the command that applies it, since nobody can edit that file here. */
function onThePage(fault: Fault, { place }: Example): Fault {
  const { file, line } = fault.place;
  return isUrl(file)
    ? { ...fault, place, message: `${fault.message} (line ${line} of ${file})`, repair: undefined }
    : fault;
}

function placeOf({ id, place, heading }: Example): Pick<Result, 'id' | 'page' | 'line' | 'heading'> {
  return { id, page: place.file, line: place.line, heading };
}

const linesByPage = new WeakMap<Page, Map<string, string[]>>();

function findingOf({ rule, severity, message, brief, quote, place }: Fault, page: Page): Finding {
  const byFile = linesByPage.get(page) ?? new Map([...page.texts].map(([file, text]) => [file, text.split('\n')]));
  linesByPage.set(page, byFile);
  const first = Math.max(1, place.line - EXCERPT_LINES);
  const lines = byFile.get(place.file)?.slice(first - 1, place.line + EXCERPT_LINES) ?? [];
  const excerpt = { line: first, lines: lines.map((line) => line.slice(0, EXCERPT_WIDTH).toWellFormed()) };
  return { rule, severity: severity ?? 'error', message, brief, quote, ...place, excerpt };
}

function detailsOf(
  { example, steps, supplied, wrapper }: Stage,
  index: number,
  observation: Observation,
): Partial<Result> {
  const seen = observation.stages[index];
  const labels = (role: Step['role']): string[] => steps.filter((step) => step.role === role).map(({ label }) => label);
  const targets = steps.flatMap(({ role, call, origin }) =>
    role === 'subject' && !origin?.isExcerpt ? (targetOf(call) ?? []) : [],
  );
  return {
    name: example.directives.id,
    text: clipped(example.text),
    files: example.files,
    objects: targets.filter(({ name }) => name).map(keyOf),
    prerequisites: labels('prerequisite'),
    standIns: [...supplied, ...labels('stub')],
    probes: steps.flatMap(({ call }, position): Probe[] => {
      const states = seen ? observedAt(seen, index, position) : [];
      if (call.verb !== 'probe' || states.length === 0) return [];
      const { target, requests, omits, isAdvisory: advisory } = call;
      const waiting = states.find(({ phase }) => phase !== 'ready');
      return [
        { target, requests, omits, advisory, outcome: waiting ? 'pending' : 'running', message: waiting?.message },
      ];
    }),
    expects: example.directives.expect.length > 0 ? example.directives.expect.map(describeExpectation) : undefined,
    wrapper,
    notes: seen ? [...notesOn(steps, index, seen, observation.stages[index - 1]), ...simulationsIn(seen, index)] : [],
  };
}

/** What a reader could take for the work of a real kubelet. */
function simulationsIn({ objects, realNode }: StageObservation, stage: number): string[] {
  const pods = objects.filter((each) => each.stage === stage).flatMap((each) => each.pods.map(({ pod }) => pod));
  const simulated = pods.filter(({ spec }) => spec.nodeName && spec.nodeName !== realNode);
  return [
    ...(realNode && simulated.length > 0 ? ['Its pods ran on simulated nodes'] : []),
    ...(simulated.some(({ status }) => status?.phase === 'Succeeded')
      ? ['docprobe ended its pods, since no container runs']
      : []),
  ];
}

function notesOn(steps: Step[], stage: number, seen: StageObservation, before: StageObservation | undefined): string[] {
  const departures = steps.flatMap(({ label, role, origin, skip }, index) => {
    const [observed] = observedAt(seen, stage, index);
    const isCompleted = observed && !skip && role !== 'probe' && origin?.manifest.role === 'outline';
    const note =
      doneOf(seen.steps[index]).note ??
      observed?.note ??
      (isCompleted && 'is abridged, and ran with the rest filled in');
    return note ? [`${label} ${note}`] : [];
  });
  const evictedIn = (objects: Observed[] = []): string[] =>
    objects.flatMap(({ pods }) => pods).flatMap(({ phase, pod }) => (phase === 'evicted' ? pod.metadata.name : []));
  const evicted = evictedIn(seen.objects).filter((name) => !evictedIn(before?.objects).includes(name));
  return [...departures, ...(evicted.length > 0 ? [`The cluster evicted ${evicted.join(', ')}`] : [])];
}

/** A long text ends in a digest of the whole, so that two results have equal text only if their examples do. */
function clipped(text: string): string {
  if (text.length <= TEXT_CHARACTERS) return text.toWellFormed();
  return `${text.slice(0, TEXT_CHARACTERS).toWellFormed()}\n… ${createHash('sha256').update(text).digest('hex').slice(0, 16)}`;
}

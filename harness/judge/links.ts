// What the cluster's answers make of the faults that planning suspected between objects.
import { API_SERVER } from '../model/kube/messages.js';
import type { Fault } from '../model/result/fault.js';
import type { Answer, Suspicion } from '../plan/links/suspicion.js';
import type { Stage } from '../plan/trial.js';
import type { StageObservation } from '../run/observation.js';
import { isError, type Verdict } from './verdict.js';

const COMPARED = "This was found by comparing the page's objects";

export function withLinks(verdict: Verdict, { suspicions = [], example }: Stage, seen: StageObservation): Verdict {
  // A page that expects trouble shows the fault on purpose.
  const isLesson = example.directives.expect.some(({ outcome }) => outcome === 'pending' || outcome === 'rejected');
  const asked = suspicions.filter(({ question }) => question);

  let result = verdict;
  for (const suspicion of suspicions) {
    const answer = seen.answers?.[asked.indexOf(suspicion)];
    const isCleared = suspicion.promise ? answer?.isNo !== (suspicion.promise === 'yes') : answer?.isNo === false;
    if (isCleared) continue;
    if (suspicion.question?.about === 'admission') result = withDenial(result, suspicion.fault, answer);
    else if (!isLesson) result = withFault(result, suspicion, answer);
  }
  return result;
}

function withFault(verdict: Verdict, { fault, missing }: Suspicion, answer: Answer | undefined): Verdict {
  const { outcome, faults } = verdict;
  // With no stub for what is missing, the scheduler or admission has complained of it, at another line.
  const complaint = missing && faults.find(({ quote }) => quote?.includes(`"${missing.name}" not found`));
  if (complaint)
    return { ...verdict, faults: faults.with(faults.indexOf(complaint), { ...fault, quote: complaint.quote }) };
  // What the server refuses comes first.
  if (outcome === 'rejected') return verdict;
  const found = answer ? { ...fault, quote: answer.words } : { ...fault, message: `${fault.message}. ${COMPARED}` };
  // That its pods run shows only that no kubelet has looked at them.
  return { ...verdict, outcome: isError(fault) ? 'accepted' : outcome, faults: [...faults, found] };
}

function withDenial(verdict: Verdict, fault: Fault, answer: Answer | undefined): Verdict {
  const quote = answer?.words;
  if (!quote) return verdict;
  const error = API_SERVER.policyError.pattern.exec(quote)?.[1];
  const found: Fault = error
    ? { ...fault, quote, rule: 'policy-error', message: `${fault.message}, since it cannot be evaluated: ${error}` }
    : { ...fault, quote, severity: 'warning' };
  // A reader's cluster would never make its pods, so what became of them here says nothing.
  const faults = verdict.outcome === 'pending' ? [] : verdict.faults;
  return { ...verdict, outcome: 'rejected', faults: [...faults, found] };
}

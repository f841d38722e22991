// Docs that are ahead of the release that ran.

import type { Fields } from '../base/json.js';
import { fieldsAt, walk } from '../base/json.js';
import type { Fault } from '../model/result/fault.js';
import { objectsOf, type Stage } from '../plan/trial.js';
import { manifestsOf } from '../read/reader/example.js';

/** The fault, and that the repository's own CRD would not have given it, if so. */
export function withNewerCrd(
  fault: Fault,
  { steps, example }: Stage,
  crdThatKnows: (object: Fields) => string | undefined,
): Fault {
  const isOfSchema =
    ['unknown-field', 'kind-not-served'].includes(fault.rule) || /Unsupported value/.test(fault.message);
  if (!isOfSchema) return fault;
  const own =
    steps.length > 0
      ? objectsOf(steps.filter(({ role }) => role === 'subject'))
      : manifestsOf(example).map(({ value }) => fieldsAt(value));
  const hasField = (object: Fields): boolean => [...walk(object)].some(([path]) => path.at(-1) === fault.field?.key);
  const files = own.filter((object) => !fault.field || hasField(object)).map(crdThatKnows);
  if (files.length === 0 || files.includes(undefined)) return fault;
  const advice = `The repository's own CRD takes it, so the page is ahead of the release that ran. List ${files[0]} under \`crds\`, or choose a later version`;
  return { ...fault, message: `${fault.message.replace(/; did you mean.*/, '')}. ${advice}`, repair: undefined };
}

// Holds the output that a page shows against what kubectl printed. A difference is a warning.

import { groupBy } from '../../base/group.js';
import { at, walk } from '../../base/json.js';
import { wordsOf } from '../../base/typos.js';
import { needsCrds } from '../../model/kube/groups.js';
import type { APIResource } from '../../model/kube/objects.js';
import { groupOf } from '../../model/kube/objects.js';
import type { Fault } from '../../model/result/fault.js';
import { locate } from '../../model/source/manifest.js';
import type { Snippet } from '../../model/source/snippet.js';
import { placeAt, wholeFile } from '../../model/source/snippet.js';
import { FILLED_LATER } from '../../plan/commands/reads.js';
import type { ShownOutput, Stage } from '../../plan/trial.js';
import type { KubectlCommand } from '../../read/reader/commands.js';
import { flagIn } from '../../read/reader/commands.js';
import { readYaml } from '../../read/reader/yaml/read.js';
import type { StageObservation } from '../../run/observation.js';
import { doneOf } from '../../run/observation.js';
import type { Verdict } from '../verdict.js';
import { isError } from '../verdict.js';
import type { Difference } from './difference.js';
import { isBlank, isSameName } from './names.js';
import { compareTables, withShownAge } from './tables.js';

/** The lines of `describe` that say what the page itself wrote. */
const DESCRIBED =
  /^\s*(Name|Namespace|Selector|Type|Image|Port|TargetPort|Schedule|Parallelism|Completions): +(\S.*?)\s*$/;

export function withOutput(verdict: Verdict, { output, steps, example }: Stage, seen: StageObservation): Verdict {
  const reads = steps.flatMap(({ call }, index) => (call.verb === 'read' ? [{ call, result: seen.steps[index] }] : []));
  const resource = reads[0]?.call.resource;
  if (!output || !resource || !example.kubectl || verdict.skip || verdict.faults.some(isError)) return verdict;
  if (reads.some(({ result }) => result?.is !== 'done')) return verdict;
  const printed = reads
    .map(({ result }) => doneOf(result).stdout ?? '')
    .join('\n')
    .trimEnd();
  const differences = compare(output, printed, example.kubectl, resource);
  if (!differences) return verdict;
  const faults = differences.slice(0, 1).map(
    ({ message, row, isReplaceable }): Fault => ({
      rule: 'output-differs',
      severity: 'warning',
      message,
      quote: printed.split('\n').slice(0, 20).join('\n') || undefined,
      place: placeAt(output.text, row),
      rewrite: isReplaceable
        ? { shown: output.text, lines: withShownAge(printed.split('\n'), output.text.lines) }
        : undefined,
    }),
  );
  return { ...verdict, faults: [...verdict.faults, ...faults], isOutputCompared: true };
}

/** Undefined where the two cannot be compared. */
function compare(
  output: ShownOutput,
  printed: string,
  command: KubectlCommand,
  resource: APIResource,
): Difference[] | undefined {
  const { lines } = output.text;
  const format = flagIn(command, 'output') ?? 'wide';
  if (command.verb === 'get' && /^(?:wide|custom-columns=)/.test(format))
    return compareTables(output, printed, resource);
  // A webhook that does not run here may change any field of a pod, and a Secret holds the reader's own values.
  if (output.holdsFor === 'columns' || ['Pod', 'Secret'].includes(resource.kind)) return undefined;
  const isNamed = command.targets.length === 1 && command.targets[0]?.name !== '';
  if (command.verb === 'describe') return isNamed ? compareDescriptions(lines, printed) : undefined;
  if (format === 'yaml' || format === 'json') return isNamed ? compareObjects(output.text, printed) : undefined;
  const isFilledLater = FILLED_LATER.test(format) || (printed === '' && needsCrds(groupOf(resource.apiVersion)));
  return isFilledLater || !(isNamed || output.holdsFor === 'rows') ? undefined : compareWords(lines, printed);
}

const differ = (what: string, shown: unknown, printed: unknown): string =>
  `the page shows ${what}\`${shown}\`, and kubectl prints ${printed === '' ? 'nothing' : `\`${printed}\``}`;

function compareWords(lines: string[], printed: string): Difference[] | undefined {
  const [shown = [], real = []] = [lines.join(' '), printed].map((text): string[] => text.match(/[^\s"'%]+/g) ?? []);
  if (shown.some(isBlank)) return undefined;
  // Only the first words count where the page goes on, since it may add a remark or the next prompt.
  if (real.length > 0 && real.every((word) => shown.some((each) => isSameName(each, word)))) return [];
  const message = differ('', shown.join(' ').slice(0, 200), real.join(' ').slice(0, 200));
  return [{ message, row: 0, isReplaceable: real.length > 0 && lines.length === printed.split('\n').length }];
}

function compareDescriptions(lines: string[], printed: string): Difference[] {
  const real = groupBy(printed.split('\n'), (line) => DESCRIBED.exec(line)?.[1]);
  return lines.flatMap((line, row) => {
    const [, key = '', value = ''] = DESCRIBED.exec(line) ?? [];
    const values = real.get(key)?.map((each) => DESCRIBED.exec(each)?.[2] ?? '') ?? [];
    const [only = '', another] = values;
    const isSame =
      values.length === 0 || another !== undefined || isBlank(value) || wordsOf(only).join() === wordsOf(value).join();
    // `Name` and `Type` are also keys of what is nested, such as volumes and conditions.
    return isSame || /^\s+(?:Name|Type):/.test(line) ? [] : [{ message: differ(`${key} `, value, only), row }];
  });
}

/** Only a value that both have can differ, since the page may abridge and a reader's cluster may add. */
function compareObjects(text: Snippet, printed: string): Difference[] | undefined {
  const [shown, real] = [text, wholeFile(text.file, printed)].map(
    (each) => readYaml(each, { verb: 'show' }).actions[0]?.manifest,
  );
  if (!shown || !real) return undefined;
  return [...walk(shown.value)].flatMap(([path, value]) => {
    const ours = at(real.value, ...path);
    const isOwn =
      /^(?:spec\.|data\.|metadata\.name$)/.test(path.join('.')) && path.every((key) => typeof key === 'string');
    const isComparable =
      typeof value !== 'object' && ours !== undefined && typeof ours !== 'object' && !isBlank(String(value));
    if (!isOwn || !isComparable || FILLED_LATER.test(path.join('.')) || String(ours).trim() === String(value).trim())
      return [];
    const [a, b] = [value, ours].map((each) => String(each).trim().slice(0, 100));
    return [{ message: differ(`${path.join('.')} as `, a, b), row: locate(shown, path).line - text.line }];
  });
}

// What the rest of a page says about its commands.

import { nameOf } from '../../../model/kube/objects.js';
import type { Snippet } from '../../../model/source/snippet.js';
import type { Surroundings } from '../applied-files.js';
import type { Example } from '../example.js';
import { withCharts } from '../helm/fragments.js';
import { isErrorOutput } from './shown-output.js';

type Unnamed = Omit<Example, 'id'>;

const SWITCHES_NAMESPACE = /\bset-context\b|\bkubens\b|\bkubectl ns\b|\boc (?:new-)?project\b|\balias \w+=.kubectl /;
/** Output stands in the command's own block, or in the next one after a sentence or two. */
const LINES_SEARCHED = 12;

/** The examples in the order of their lines, each with what only the whole page can tell. */
export function withPageContext(examples: Unnamed[], page: Snippet, around: Surroundings): Unnamed[] {
  const ordered = examples.toSorted((a, b) => a.place.line - b.place.line);
  // In a bug report, the error is the very thing to reproduce.
  const tried = around.pasted ? ordered : ordered.map(unlessShownToFail).map(unlessShownOtherwise);
  return withCharts(withPageFacts(tried, page), page, around);
}

const rowAfter = ({ source }: Unnamed, page: Snippet): number => source.line + source.lines.length - page.line;

/** An error as a command's output is the page's point. A directive can have that proved. */
function unlessShownToFail(example: Unnamed): Unnamed {
  const { kubectl, helm, faults, directives } = example;
  const isCommand = kubectl || helm || faults.some(({ rule }) => rule === 'kubectl-refuses' || rule === 'render-fails');
  if (!isCommand || directives.expect.length > 0 || !isErrorOutput(example.shownOutput)) return example;
  const skip = { code: 'output', message: 'the page shows it failing' } as const;
  return {
    ...example,
    actions: [],
    faults: [],
    printings: [],
    kubectl: undefined,
    helm: undefined,
    skip: example.skip ?? skip,
  };
}

/** A file that was taken for the block above is not that block, if its command's output names other objects. */
function unlessShownOtherwise(example: Unnamed): Unnamed {
  const shown = example.shownOutput?.lines.flatMap((line) => /^\s*[\w.-]+\/(\S+) created/.exec(line)?.[1] ?? []) ?? [];
  const names = example.actions.map(({ manifest }) => nameOf(manifest.value));
  if (!example.isFileGuessed || shown.length === 0 || names.some((name) => shown.some((each) => each.startsWith(name))))
    return example;
  const message = "its output names other objects than the block above has, so its file may be the reader's own";
  return { ...example, actions: [], faults: [], printings: [], skip: { code: 'readers-file', message } };
}

/** Tells each command whether the page changes the default namespace, and which answer it shows. */
function withPageFacts(examples: Unnamed[], page: Snippet): Unnamed[] {
  const mayBeInOtherNamespace = page.lines.some((line) => SWITCHES_NAMESPACE.test(line));
  return examples.map((example) => {
    const { kubectl } = example;
    if (!kubectl) return example;
    const answer = kubectl.review && answerIn(page.lines.slice(rowAfter(example, page) - 1).slice(0, LINES_SEARCHED));
    return { ...example, kubectl: { ...kubectl, mayBeInOtherNamespace, answer } };
  });
}

/** The yes or no in a command's comment, or on the next line that is neither a fence nor a lead-in such as "The output is:". */
function answerIn([command = '', ...rest]: string[]): 'yes' | 'no' | undefined {
  const next = rest.find((line) => !/^\s*(?:[`~]{3}\w*|[\w ,]{0,60}:)?\s*$/.test(line)) ?? '';
  const [, answer] = /#.{0,30}?\b(yes|no)\W*$/i.exec(command) ?? /^[\s#]*(yes|no) *$/i.exec(next) ?? [];
  return answer?.toLowerCase() as 'yes' | 'no' | undefined;
}

// What the rest of a page says about its commands.
import type { Snippet } from '../../../model/source/snippet.js';
import type { Surroundings } from '../applied-files.js';
import type { Example } from '../example.js';
import { withCharts } from '../helm/fragments.js';

type Unnamed = Omit<Example, 'id'>;

const SWITCHES_NAMESPACE = /\bset-context\b|\bkubens\b|\bkubectl ns\b|\boc (?:new-)?project\b/;
const ERROR = /^\s*(?:Error from server|[Ee]rror: |The \w+ ".*" is invalid)/;
const HEADER = /^\s*NAME {2,}[A-Z]/;
/** Output stands in the command's own block, or in the next one after a sentence or two. */
const LINES_SEARCHED = 12;

/** The examples in the order of their lines, each with what only the whole page can tell. */
export function withPageContext(examples: Unnamed[], page: Snippet, around: Surroundings): Unnamed[] {
  const ordered = examples.toSorted((a, b) => a.place.line - b.place.line);
  // In a bug report, the error is the very thing to reproduce.
  const tried = around.pasted ? ordered : ordered.map((each) => unlessShownToFail(each, page));
  return withCharts(withKubectlContext(tried, page), around);
}

const rowAfter = ({ source }: Unnamed, page: Snippet): number => source.line + source.lines.length - page.line;

/** An error right under a command is the page's point. A directive can have that proved. */
function unlessShownToFail(example: Unnamed, page: Snippet): Unnamed {
  const { kubectl, helm, faults, directives } = example;
  const isCommand = kubectl || helm || faults.some(({ rule }) => rule === 'kubectl-refuses' || rule === 'render-fails');
  if (!isCommand || directives.expect.length > 0 || !ERROR.test(page.lines[rowAfter(example, page)] ?? ''))
    return example;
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

/** Tells each command whether the page changes the default namespace, and which rows it shows. */
function withKubectlContext(examples: Unnamed[], page: Snippet): Unnamed[] {
  const mayBeInOtherNamespace = page.lines.some((line) => SWITCHES_NAMESPACE.test(line));
  return examples.map((example) => {
    const { kubectl } = example;
    if (!kubectl) return example;
    const rows = kubectl.verb === 'get' ? rowsAfter(page.lines, rowAfter(example, page)) : undefined;
    const answer = kubectl.review && answerIn(page.lines.slice(rowAfter(example, page) - 1).slice(0, LINES_SEARCHED));
    return { ...example, kubectl: { ...kubectl, mayBeInOtherNamespace, rows, answer } };
  });
}

/** The yes or no in a command's comment, or on the next line that is neither a fence nor a lead-in such as "The output is:". */
function answerIn([command = '', ...rest]: string[]): 'yes' | 'no' | undefined {
  const next = rest.find((line) => !/^\s*(?:[`~]{3}\w*|[\w ,]{0,60}:)?\s*$/.test(line)) ?? '';
  const [, answer] = /#.{0,30}?\b(yes|no)\W*$/i.exec(command) ?? /^[\s#]*(yes|no) *$/i.exec(next) ?? [];
  return answer?.toLowerCase() as 'yes' | 'no' | undefined;
}

/** The names in the table that follows, unless another command comes first. */
function rowsAfter(lines: string[], start: number): string[] {
  const following = lines.slice(start, start + LINES_SEARCHED);
  const header = following.findIndex((line) => HEADER.test(line) || /\bkubectl\b/.test(line));
  if (!HEADER.test(following[header] ?? '')) return [];
  const names = following.slice(header + 1).map((line) => /^\s*([a-z\d][a-z\d.-]*) {2}/.exec(line)?.[1] ?? '');
  return names.slice(0, [...names, ''].indexOf(''));
}

import type { Root, RootContent } from 'mdast';
import { toString as plainText } from 'mdast-util-to-string';
import remarkParse from 'remark-parse';
import { type Processor, unified } from 'unified';
import { InputError } from '../../../base/errors.js';
import { LIMITS } from '../../../model/source/limits.js';
import { withPlainSpaces } from '../../reader/yaml/spaces.js';

// Without indented code, a fence is found at any depth, as tabs and admonitions need. Inline syntax is of no use
// outside headings, and some of it is quadratic.
const UNUSED = [
  'codeIndented',
  'definition',
  'attention',
  'autolink',
  'codeText',
  'htmlText',
  'characterReference',
  'characterEscape',
  'hardBreakEscape',
  'labelStartImage',
  'labelStartLink',
  'labelEnd',
];

const markdown: Processor<Root> = unified().use(remarkParse).freeze();

const blocksOnly: Processor<Root> = markdown()
  .data('micromarkExtensions', [{ disable: { null: UNUSED } }])
  .freeze();

const MARKER = /[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?![^ \t]))/gy;
/** In lines and markers, as `LIMITS.pageLines` is. */
const WINDOW = 400;

/** A top-level block or list item. Its line numbers are short of the page's by `offset`. */
export interface Branch {
  node: RootContent;
  offset: number;
}

/**
 * The block structure of a page. remark's time grows with the square of the lists, quotes and headings that it is
 * given, so it gets a window at a time, which starts again at the block that the last one may have cut.
 */
export function* parseBlocks(path: string, lines: string[]): Generator<Branch> {
  const weights = weigh(path, lines);
  for (let [offset, size] = [0, WINDOW]; offset < lines.length; ) {
    let end = offset;
    for (let weight = 0; weight < size && end < lines.length; ) weight += weights[end++] ?? 1;
    const nodes = topOf(blocksOnly.parse(lines.slice(offset, end).join('\n')));
    const cut = end < lines.length ? nodes.pop() : undefined;
    if (cut && depthOf(cut) > LIMITS.markdownDepth) throw tooDeep(path, end);
    for (const node of nodes) yield { node, offset };
    const resume = cut ? offset + resumeLine(cut) - 1 : end;
    if (resume > offset) [offset, size] = [resume, WINDOW];
    else if (cut?.type !== 'listItem' && cut?.type !== 'blockquote') size *= 4;
    else if (size < LIMITS.containerLines) size = LIMITS.containerLines;
    else throw tooLong(`${path}:${offset + 1} starts a list item or quote that`, LIMITS.containerLines);
  }
}

const topOf = ({ children }: Root): RootContent[] =>
  children.flatMap((node): RootContent[] => (node.type === 'list' ? node.children : [node]));

/** How many list items and quotes are still open at a node's end. */
function depthOf(node: RootContent | undefined): number {
  if (!node || !('children' in node)) return 0;
  return depthOf(node.children.at(-1)) + (node.type === 'listItem' || node.type === 'blockquote' ? 1 : 0);
}

/** A paragraph holds nothing that is wanted, so its last two lines do for all of it. */
function resumeLine({ type, position }: RootContent): number {
  const [first, last] = [position?.start.line ?? 1, position?.end.line ?? 1];
  return type === 'paragraph' ? Math.max(first, last - 1) : first;
}

function weigh(path: string, lines: string[]): number[] {
  let total = 0;
  return lines.map((line, row) => {
    // A rule, such as "* * *", opens no list.
    const markers = /^[-* ]*$/.test(line) && !/-.*\*|\*.*-/.test(line) ? 0 : (line.match(MARKER)?.length ?? 0);
    if (markers > LIMITS.markdownDepth) throw tooDeep(path, row + 1);
    total += 1 + markers;
    if (total > LIMITS.pageLines) throw tooLong(path, LIMITS.pageLines);
    return 1 + markers;
  });
}

function tooLong(what: string, limit: number): InputError {
  const message = `${what} is longer than the limit of ${limit} lines and list or quote markers. Split or exclude it.`;
  return new InputError('TOO_LARGE', message);
}

export function tooDeep(path: string, line: number): InputError {
  const message = `${path}:${line} nests lists or quotes past the limit of ${LIMITS.markdownDepth} deep. Flatten or exclude it.`;
  return new InputError('TOO_DEEP', message);
}

/** A heading as a reader sees it, without its inline markup or anchor. */
export function headingText(source: string): string {
  const bare = withPlainSpaces(source)
    .replace(/\s+/g, ' ')
    .replace(/ ?\{(?: ?:? ?#|\/\*)[^}]*\} ?$/, '')
    .replace(/<\/?(?:a|span|b|i|em|strong|code|img|br|sup|small)(?: [^<>]*)?\/?>/g, '');
  return (/[*_`[<&\\]/.test(bare) ? plainText(markdown.parse(`# ${bare}`)) : bare).trim();
}

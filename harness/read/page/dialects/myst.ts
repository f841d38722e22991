import { literalInclude } from '../rst/literal-include.js';
import type { Dialect } from './dialect.js';

const FENCE = /^(\s{0,80})(`{3,80}|~{3,80})(?:\{([\w-]+)\})?(.*)$/;
const OPTION = /^\s{0,80}:([a-z][\w-]*):(?: +(.*))?$/;
const YAML_OPTION = /^\s{0,80}([a-z][\w-]*):(?: +(.*))?$/;
const INCLUDE = /^(?:literal)?include$/;
/** The directives whose body is Markdown. */
const CONTAINER =
  /^(?:note|tip|hint|important|attention|caution|warning|danger|seealso|admonition|dropdown|card|tabs?|tab-set|tab-item|group-tab)$/;

/** MyST, the Markdown of Sphinx. It writes each directive as a fence. */
export const myst: Dialect = {
  maskPage(written) {
    const lines = withBackticks(written);
    const masked = [...lines];
    const open: { marks: string; isContainer: boolean }[] = [];
    for (const [row, line] of lines.entries()) {
      const [, indent, marks, directive = '', rest = ''] = FENCE.exec(line) ?? [];
      const inner = open.at(-1);
      if (!marks) continue;
      if (inner && marks.startsWith(inner.marks) && `${directive}${rest}`.trim() === '') {
        if (open.pop()?.isContainer) masked[row] = '';
      } else if ((!inner || inner.isContainer) && !rest.includes('`')) {
        const isContainer = CONTAINER.test(directive);
        open.push({ marks, isContainer });
        if (isContainer) masked[row] = '';
        if (INCLUDE.test(directive))
          masked[row] =
            `${indent}${marks}{literalinclude} ${new URLSearchParams([['', rest.trim()], ...optionsBelow(row, lines)])}`;
      }
    }
    return masked;
  },

  shown: (line) => (OPTION.test(line) ? '' : line),

  fenceInclude(meta) {
    const options = new Map(new URLSearchParams(/^\{literalinclude\} (\S+)/.exec(meta)?.[1]));
    const path = options.get('');
    return path ? literalInclude(path, options) : undefined;
  },
};

/** A directive may be fenced with colons too. Those that hold Markdown need no fence at all. */
function withBackticks(lines: string[]): string[] {
  let isOpen = false;
  return lines.map((line) => {
    const isFence = isOpen
      ? /^\s*:{3,}\s*$/.test(line)
      : /^\s*:{3,}\{(?:code|code-block|include|literalinclude)\}/.test(line);
    if (isFence) isOpen = !isOpen;
    return isFence ? line.replace(/:+/, (colons) => '`'.repeat(colons.length)) : line;
  });
}

/** A directive's options each open with a colon, or are YAML between two rules. */
function optionsBelow(row: number, lines: string[]): [string, string][] {
  const isYaml = lines[row + 1]?.trim() === '---';
  const options: [string, string][] = [];
  for (let below = row + (isYaml ? 2 : 1); ; below++) {
    const [, name, value = ''] = (isYaml ? YAML_OPTION : OPTION).exec(lines[below] ?? '') ?? [];
    if (!name) return options;
    if (name !== 'caption') options.push([name, value.trim().replace(/^(["'])(.*)\1$/, '$2')]);
  }
}

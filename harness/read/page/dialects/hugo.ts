import type { Dialect } from './dialect.js';

const INCLUDE = /\{\{[<%]\s*(?:include|code_sample|codenew|code|readfile|include-?code)\s([^}]{1,400})[>%]\}\}/i;
const TAB = /^(\s*)\{\{< ?(\/? ?tab(?:pane)?)\b([^}]{0,400})>\}\}\s*$/;

const INLINE_END = /\{(?<=\S\{)\{< ?\/ ?highlight ?>\}\} *$/;

/** Where sites keep the files that their shortcodes include. */
const FOLDERS = ['.', 'static', 'assets'].flatMap((top) => ['', '/examples', '/includes'].map((below) => top + below));

export const hugo: Dialect = {
  mask: (line) =>
    line.replace(/\{\{< ?(?:highlight +"?(\w{1,20})\b[^}]{0,200}|\/ ?highlight ?)>\}\}/, (shortcode, language = '') =>
      `\`\`\`${language}`.padEnd(shortcode.length),
    ),

  maskPage: (lines) => withTabsFenced(withEndsBelow(lines)),

  shown: (line) => line.replace(INLINE_END, ''),

  includes: () => (line) => {
    const settings = INCLUDE.exec(line)?.[1] ?? '';
    const path = (/\b(?:file|path)=["`]?([^\s"`]+)/.exec(settings) ??
      /^\s*["`]?([^\s"`=]+)(?![^\s"`])/.exec(settings))?.[1];
    return path ? { path, folders: FOLDERS } : undefined;
  },
};

/** A shortcode may end on the last line of its text, where a fence cannot. */
const withEndsBelow = (lines: string[]): string[] =>
  lines.map((line, row) =>
    line.trim() === '' && INLINE_END.test(lines[row - 1] ?? '') ? '```' : line.replace(INLINE_END, ''),
  );

/** A tab of Docsy's is a code block, unless it or its pane says `text=true`, or it holds a fence of its own. */
function withTabsFenced(lines: string[]): string[] {
  const fenced = [...lines];
  let pane: string | undefined;
  let tab: { row: number; fence: string } | undefined;
  for (const [row, line] of lines.entries()) {
    const [, indent, name, settings = ''] = TAB.exec(line) ?? [];
    if (name === 'tabpane') pane = settings;
    else if (name?.endsWith('tabpane')) pane = undefined;
    else if (name === 'tab') {
      const all = `${settings} ${pane ?? ''}`;
      const language = /lang="?(\w+)/.exec(all)?.[1];
      const isCode = (language ?? pane) !== undefined && !/\btext="?true|\bcode="?false/.test(all);
      tab = isCode ? { row, fence: `${indent}\`\`\`${language ?? ''}` } : undefined;
    } else if (name && tab) {
      [fenced[tab.row], fenced[row]] = [tab.fence, tab.fence.replace(/\w+$/, '')];
      tab = undefined;
    } else if (/```|~~~|\{\{< ?highlight/.test(line)) tab = undefined;
  }
  return fenced;
}

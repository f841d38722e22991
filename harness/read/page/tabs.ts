// Tabs, in any site's tool. A reader follows only one of each set.

export interface Tab {
  /** The line of the set's first tab. */
  set: number;
  /** The line of its own. */
  own: number;
}

/** In MkDocs and Sphinx, a tab holds what is indented under it. */
const INDENTING = /^\s*(?:===[+!]? +"|\.\. (?:tab|group-tab|code-tab|tab-item)::)/;
/** Each with the line that ends its set. */
const TAGGED: [tab: RegExp, end: RegExp][] = [
  // Docusaurus, Hugo and Jekyll.
  [
    /^\s*(?:<Tab(?:Item)?\b|\{\{[<%] ?tab\b|\{% ?tab\b)/,
    /^\s*(?:<\/?Tabs\b|\{\{[<%] ?\/? ?tab(?:s|pane)\b|\{% ?(?:end)?tabs\b)/,
  ],
  // MyST, and a fence of a VitePress code group.
  [
    /^\s*(?:[`:]{3,}\{(?:tab|group-tab|tab-item)\}|```\w* +\[.+\])/,
    /^\s*(?:[`:]{3,}\{tab(?:s|-set)\}|:{3,}(?: code-group)?\s*$)/,
  ],
];

/** The tab that each line of a page is in. */
export function tabsOf(lines: string[]): (Tab | undefined)[] {
  let tab: Tab | undefined;
  let isEnd = (_line: string): boolean => false;
  /** In Antora, the line that closes the block after `[tabs]`. Each term in that block is a tab. */
  let delimiter: string | undefined;
  return lines.map((line, row) => {
    const column = line.search(/\S/);
    const end = TAGGED.find(([start]) => start.test(line))?.[1];
    if (lines[row - 1]?.startsWith('[tabs')) delimiter = line;
    else if (line === delimiter) [tab, delimiter] = [undefined, undefined];
    else if (end || INDENTING.test(line) || (delimiter && line.endsWith('::'))) {
      tab = { set: tab?.set ?? row + 1, own: row + 1 };
      const isOutdented = (next: string): boolean => !delimiter && /\S/.test(next.slice(0, column + 1));
      isEnd = end ? (next) => end.test(next) : isOutdented;
    } else if (isEnd(line)) tab = undefined;
    return tab;
  });
}

// Tabs, in any site's tool. A reader follows only one of each set.

export interface Tab {
  /** The line of the set's first tab. */
  set: number;
  /** The line of its own. */
  own: number;
}

/** In MkDocs and Sphinx, a tab holds what is indented under it. */
const INDENTING = /^\s*(?:===[+!]? +"|\.\. (?:tab|group-tab|code-tab|tab-item)::)/;
/** Docusaurus, Hugo, Jekyll, MyST, and a fence of a VitePress code group. */
const TAGGED =
  /^\s*(?:<Tab(?:Item)?\b|\{\{[<%] ?tab\b|\{% ?tab\b|[`:]{3,}\{(?:tab|group-tab|tab-item)\}|```\w* +\[.+\])/;
const ENDS_SET =
  /^\s*(?:<\/?Tabs\b|\{\{[<%] ?\/? ?tab(?:s|pane)\b|\{% ?(?:end)?tabs\b|[`:]{3,}\{tab(?:s|-set)\}|:{3,}(?: code-group)?\s*$)/;

/** The tab that each line of a page is in. */
export function tabsOf(lines: string[]): (Tab | undefined)[] {
  let tab: Tab | undefined;
  let indent: number | undefined;
  return lines.map((line, row) => {
    const column = line.search(/\S/);
    const isIndenting = INDENTING.test(line);
    if (isIndenting || TAGGED.test(line)) {
      tab = { set: tab?.set ?? row + 1, own: row + 1 };
      indent = isIndenting ? column : undefined;
    } else if (indent === undefined ? ENDS_SET.test(line) : column >= 0 && column <= indent) {
      [tab, indent] = [undefined, undefined];
    }
    return tab;
  });
}

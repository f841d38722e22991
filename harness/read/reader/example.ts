import { type Fields, isFields } from '../../base/json.js';
import type { Fault, Skip } from '../../model/result/fault.js';
import type { ReasonCode } from '../../model/result/rules.js';
import type { Manifest } from '../../model/source/manifest.js';
import type { Place, Snippet } from '../../model/source/snippet.js';
import type { Include } from '../page/dialects/dialect.js';
import type { Directives } from '../page/directives.js';
import type { Mentions } from '../page/hints.js';
import type { Tab } from '../page/tabs.js';
import type { Inputs } from '../workspace/inputs.js';
import type { HelmUse, KubectlCommand, Printing, Sending } from './commands.js';

export interface Action extends Sending {
  manifest: Manifest;
}

/** What reading a block or a command gave. */
export interface Content {
  actions: Action[];
  /** The YAML or the command, and the files that it applies. */
  text: string;
  files: string[];
  /** Faults that are plain without a cluster. */
  faults: Fault[];
  /** Whether its file is found nowhere, and is taken to be the block above. */
  isFileGuessed?: boolean;
  /** Objects that the page shows as a server would print them. They are only held to their schemas. */
  printedObjects?: Manifest[];
  /** Those that do not keep it from being tried. */
  warnings?: Fault[];
  /** Set when some of it cannot be tried. The rest still is, but the example cannot pass. */
  skip?: Skip;
  kubectl?: KubectlCommand;
  helm?: HelmUse;
  /** More actions, which only kubectl can give. They are rendered before planning. */
  printings?: Printing[];
  /** Whether it is a command that changes nothing. It gets a row only if it fails, or names what the page made. */
  isAside?: boolean;
  /** For YAML that does not parse, the sentence that shows it as wrong. */
  excuse?: string;
}

/** Content that stands at a place on the page. */
export interface Placed {
  place: Place;
  content: Content;
  /** Its own lines, where it is only a part of its block. */
  source?: Snippet;
}

/** A place on a page, and what a reader would do there. */
export interface Example extends Content {
  id: string;
  place: Place;
  heading: string;
  /** The first line of its block, which several commands may share. */
  blockLine: number;
  /** The lines of the page that show it. */
  source: Snippet;
  directives: Directives;
  /** Whether its heading, its lead or a comment speaks of a mistake. That excuses no fault, but `fix` leaves it alone. */
  mayBeLesson?: boolean;
  /** The line of its heading. */
  section?: number;
  tab?: Tab;
  /** Whether the words before it offer it in place of an earlier example. */
  isAlternative?: boolean;
  /** Whether they make it the step after the one before. */
  isNextStep?: boolean;
  /** Whether those words speak of something that is gone by then. */
  speaksOfGone?: boolean;
  /** What the page shows as its command's output. */
  shownOutput?: Snippet;
}

export interface Page {
  path: string;
  /** Whether it is a bug report, which takes for granted what a docs page must show. */
  isPasted?: boolean;
  /** The line from which it has its reader on a new cluster, if it says so. */
  emptySince?: number;
  /** The text of the page and of each file that it read, by path. */
  texts: Map<string, string>;
  /** All that was read to make the page. A change to anything else cannot change its examples. */
  inputs: Inputs;
  /** The URLs that it applies, for the lock to pin. */
  urls?: string[];
  /** The same for the charts that it installs. */
  charts?: string[];
  /** And for its kustomizations. */
  kustomizations?: string[];
  /** The files of which the page includes only some lines. */
  ranges: { file: string; select: NonNullable<Include['select']> }[];
  examples: Example[];
  mentions: Mentions;
  /** The manifests of files that the page only links to or, for a manifest file, of those beside it. */
  linked: Manifest[];
}

export function needsCluster({
  actions,
  faults,
  skip,
  kubectl,
  helm,
  printings = [],
  printedObjects = [],
}: Example): boolean {
  const isSettled = faults.some((fault) => !printings.some(({ doubted }) => doubted === fault));
  const isPrinted = printings.some(({ doubted }) => !doubted || faults.includes(doubted));
  const hasWork =
    actions.length + printedObjects.length > 0 ||
    isPrinted ||
    kubectl !== undefined ||
    helm?.chart !== undefined ||
    Boolean(helm?.rareFlags?.names.length);
  return hasWork && !isSettled && skip?.code !== 'directive';
}

/** The examples that are tried together: each by itself, but for those of a walkthrough. */
export function trialsIn(examples: Example[]): Example[][] {
  const groups: Example[][] = [];
  for (const example of examples) {
    const { walkthrough } = example.directives;
    const last = groups.at(-1);
    if (last && walkthrough !== undefined && walkthrough === last[0]?.directives.walkthrough) last.push(example);
    else groups.push([example]);
  }
  return groups;
}

export const emptyContent = (text: string): Content => ({ actions: [], text, files: [], faults: [] });

export const skipped = (text: string, code: ReasonCode, message: string): Content => ({
  ...emptyContent(text),
  skip: { code, message },
});

export const faulty = (text: string, fault: Fault): Content => ({ ...emptyContent(text), faults: [fault] });

export function joinContents(contents: Content[]): Content {
  return {
    actions: contents.flatMap((each) => each.actions),
    text: contents
      .map((each) => each.text)
      .filter(Boolean)
      .join('\n'),
    files: contents.flatMap((each) => each.files),
    faults: contents.flatMap((each) => each.faults),
    isFileGuessed: contents.some((each) => each.isFileGuessed),
    warnings: contents.flatMap((each) => each.warnings ?? []),
    skip: contents.find((each) => each.skip)?.skip,
    printings: contents.flatMap((each) => each.printings ?? []),
  };
}

export const manifestsOf = (example: Example): Manifest[] => example.actions.map(({ manifest }) => manifest);

/** Every object that the page shows, applies or links to, whether or not it can be tried. */
export const shownOn = (page: Page): Fields[] =>
  [...page.examples.flatMap(manifestsOf), ...page.linked].map(({ value }) => value).filter(isFields);

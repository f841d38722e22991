// The variables of the reader's shell, and the ways in which a page fails to set one.
import { isTypoOfName, wordsOf } from '../../../base/typos.js';
import type { Fault } from '../../../model/result/fault.js';

interface Variable {
  /** Undefined if only the reader's shell knows it. */
  value?: string;
  isExported?: boolean;
  /** What is doubtful about the value. It is reported where the value is used. */
  warnings?: Fault[];
}

/** Past this many, a variable counts as the reader's own. The map is copied for each command. */
const MOST_VARIABLES = 200;

export class Variables {
  /** Whether the page has run `set -a`. */
  exportsAll = false;
  private known = new Map<string, Variable>();
  /** By name: why a line that looks like an assignment is none. */
  private readonly nearlySet = new Map<string, string>();
  /** The page's words that are neither `$NAME` nor `${NAME}`. */
  private bareWords: Set<string> | undefined;

  constructor(private readonly pageText: string) {}

  get(name: string): Variable | undefined {
    return this.known.get(name);
  }

  set(name: string, change: Variable): void {
    if (this.known.has(name) || this.known.size < MOST_VARIABLES)
      this.known.set(name, { ...this.known.get(name), ...change });
  }

  unset(name: string): void {
    this.known.delete(name);
  }

  noteNearlySet(name: string, why: string): void {
    this.nearlySet.set(name, why);
  }

  /** Afterwards, what `work` has set is as it was before or, with `mayLast`, unknown. */
  within<T>(mayLast: boolean, work: () => T): T {
    const before = new Map(this.known);
    const result = work();
    for (const [name, { value, isExported }] of mayLast ? this.known : []) {
      if (!before.has(name) || before.get(name)?.value !== value) before.set(name, { isExported });
    }
    this.known = before;
    return result;
  }

  /** Why a name that is not set was meant to be. Any other may come from the reader's environment. */
  slipBehind(name: string): string | undefined {
    if (this.known.has(name) || this.known.size >= MOST_VARIABLES) return undefined;
    if (this.nearlySet.has(name)) return this.nearlySet.get(name);
    const isSlipFor = (meant: string): boolean =>
      wordsOf(name).join('') === wordsOf(meant).join('') ||
      (isTypoOfName(name, meant) && !name.startsWith(meant) && !meant.startsWith(name));
    const meant = [...this.known.keys()].find(isSlipFor);
    return meant && !this.isSpokenOf(name) ? `the page sets \`${meant}\`` : undefined;
  }

  /** Whether the page has the name anywhere but after a `$`, as when its prose tells the reader to set it. */
  private isSpokenOf(name: string): boolean {
    this.bareWords ??= new Set(this.pageText.match(/(?<![\w$]|\$\{)\w+/g));
    return this.bareWords.has(name);
  }
}

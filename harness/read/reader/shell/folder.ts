// Where a page's `cd` commands have led.
import { posix } from 'node:path';
import { inside } from '../../workspace/workspace.js';
import type { PageFiles } from '../files.js';
import { isUrl } from '../files.js';
import { operandsIn } from './streams.js';

const LONGEST_PATH = 1024;

interface Position {
  /** From where the present block began. */
  own: string;
  /** The repository's folder that all the page's `cd` commands lead to, if they lead to one. */
  followed?: string;
  /** The line of the heading under which the last of them stands. */
  section?: number;
}

const joined = (folder: string, path: string): string =>
  folder === '.' || isUrl(path) || /^[/~$]/.test(path) ? path : posix.join(folder, path);

/** A reader may start each block in a new terminal, so a path has a meaning with the earlier blocks and one without. */
export class WorkingFolder {
  private now: Position = { own: '.' };
  private previous = this.now;
  private section = 0;
  /** The folders that `git clone` has made, and whether each is at the default branch. */
  private readonly clones = new Map<string, boolean>();

  constructor(private readonly files: PageFiles) {}

  startBlock(section: number): void {
    [this.now, this.section] = [{ ...this.now, own: '.' }, section];
  }

  follow([program, ...args]: string[]): void {
    const operands = operandsIn(args);
    if (program === 'git' && operands[0] === 'clone') {
      const isDefault = !/(?:^| )(?:-b|--branch)[ =](?!main |master )/.test(args.join(' '));
      this.clones.set(posix.basename(operands.at(-1) ?? '', '.git'), isDefault);
    } else if (program === 'popd' || (program === 'cd' && args[0] === '-')) {
      [this.now, this.previous] = [this.previous, this.now];
    } else if (program === 'cd' || program === 'pushd') {
      const to = operands[0] ?? '~';
      const own = joined(this.now.own, to).slice(0, LONGEST_PATH);
      [this.now, this.previous] = [{ own, followed: this.folderAt(to, own), section: this.section }, this.now];
    }
  }

  within<T>(work: () => T): T {
    const { now, previous } = this;
    const result = work();
    [this.now, this.previous] = [now, previous];
    return result;
  }

  /** Whether the last `cd` has left the repository's own folders. */
  isElsewhere(): boolean {
    return this.now.section !== undefined && this.now.followed === undefined;
  }

  /** `path` as it would be written from where the block began. */
  locate(path: string): string {
    return joined(this.now.own, path);
  }

  /** Where in the repository a path may lead, the likeliest first. */
  candidates(path: string): string[] {
    const isRelative = !isUrl(path) && !/^[/~$]/.test(path);
    const followed = isRelative && this.now.followed ? inside(posix.join(this.now.followed, path)) : undefined;
    const [first = '', ...rest] = posix.normalize(this.locate(path)).split('/');
    const inClone = isRelative && this.clones.get(first) ? [posix.join('.', ...rest)] : [];
    return [...new Set([followed ?? [], this.files.candidates(this.locate(path)), inClone].flat())];
  }

  /** The folder that an earlier block of this section went to, if `file` was found only by ignoring that. */
  ignoredFor(path: string, file: string): string | undefined {
    const { own, followed, section } = this.now;
    if (own !== '.' || !followed || followed === '.' || section !== this.section || isUrl(path)) return undefined;
    return path.includes('/') && posix.join(followed, path) !== file ? followed : undefined;
  }

  private folderAt(to: string, own: string): string | undefined {
    const [first = '', ...rest] = posix.normalize(own).split('/');
    if (this.clones.get(first) === false) return undefined;
    // A page often starts above a clone that another page has made.
    const belowClone = rest.some(Boolean) && !/^[~$]?$/.test(first) ? (inside(rest.join('/')) ?? []) : [];
    return [...this.candidates(to), belowClone].flat().find((path) => this.files.isFolder(path));
  }
}

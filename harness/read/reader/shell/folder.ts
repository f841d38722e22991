import { posix } from 'node:path';
import { isUrl } from '../files.js';

const LONGEST_PATH = 1024;

/** Where a block's `cd` commands have led. */
export class WorkingFolder {
  path = '.';

  follow([program, folder = '~']: string[]): void {
    if (program === 'cd') this.path = this.locate(folder).slice(0, LONGEST_PATH);
  }

  /** `path` as it would be written from where the block began. */
  locate(path: string): string {
    return this.path === '.' || isUrl(path) || /^[/~$]/.test(path) ? path : posix.join(this.path, path);
  }
}

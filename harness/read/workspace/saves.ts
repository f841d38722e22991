import { once } from 'node:events';
import { watch } from 'chokidar';
import { EnvironmentError, messageOf } from '../../base/errors.js';
import { pathFrom } from './disk.js';
import { isSearched } from './find-files.js';
import { isWithin } from './workspace.js';

/** An editor's save is several events, and the file is whole only after the last. */
const QUIET_MS = 40;

const isVisible = (path: string): boolean => path === '.' || path.split('/').every(isSearched);

/** Notes the files that change under a root. */
export class Saves {
  private paths = new Set<string>();
  private wake: (() => void) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private failure: unknown;

  /** The hidden paths that are watched too. */
  private readonly hidden = new Set<string>();

  private constructor(private readonly root: string) {}

  /** Resolves once every folder but the hidden ones and dependencies is watched. Saves in `outside` are noted by their full paths. */
  static async watch(root: string, outside: string[]): Promise<Saves> {
    const saves = new Saves(root);
    await saves.listen([root], (path) => !isVisible(path));
    if (outside.length > 0) await saves.listen(outside, () => false);
    return saves;
  }

  /** Watches those of the paths that are hidden, whether or not they exist yet. */
  async add(paths: string[]): Promise<void> {
    const fresh = paths.filter((path) => !isVisible(path) && !this.hidden.has(path));
    for (const path of fresh) this.hidden.add(path);
    const isWanted = (path: string): boolean => fresh.some((each) => isWithin(path, each) || isWithin(each, path));
    if (fresh.length > 0) await this.listen([this.root], (path) => !isWanted(path));
  }

  private async listen(tops: string[], isIgnored: (path: string) => boolean): Promise<void> {
    const nameOf = (full: string): string => pathFrom(this.root, full) ?? full;
    const ignored = (full: string): boolean => isIgnored(nameOf(full));
    const watcher = watch(tops, { ignored, ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true });
    watcher.on('all', (_, full) => this.note(nameOf(full)));
    watcher.on('error', (error) => {
      this.failure = error;
      this.wake?.();
    });
    await once(watcher, 'ready').catch(() => {});
  }

  /** The paths that changed since the last call, once there are any or `signal` aborts. */
  async next(signal: AbortSignal): Promise<Set<string>> {
    if (!signal.aborted && !this.failure && (this.paths.size === 0 || this.timer)) {
      const stop = (): void => this.wake?.();
      signal.addEventListener('abort', stop);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      signal.removeEventListener('abort', stop);
    }
    if (this.failure) {
      const message = `cannot watch the files: ${messageOf(this.failure)}. Raise the limit on file watches, or set --root.`;
      throw new EnvironmentError('WATCH', message, { cause: this.failure });
    }
    const { paths } = this;
    this.paths = new Set();
    return paths;
  }

  private note(path: string): void {
    this.paths.add(path);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.wake?.();
    }, QUIET_MS);
  }
}
